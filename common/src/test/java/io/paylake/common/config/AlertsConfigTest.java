package io.paylake.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertsConfigTest {
  private static Config parse(String alerts) {
    String yaml = "orders: {files: o}\npayments: {files: p}\nwarehouse: {path: w}\nalerts: ";
    return Config.parse(
        yaml + alerts, Path.of("paylake.yaml"), Map.of("HOOK", "https://example.com/s3cret\n"));
  }

  @Test
  void theUrlIsReadAndNeverPrinted() {
    Config config = parse("{webhook: ${HOOK}}");

    assertThat(config.alerts().webhook()).hasToString("https://example.com/s3cret");
    assertThat(config.toString()).doesNotContain("s3cret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "https://example.com/s3cret",
        "{webhook:https://example.com/s3cret}",
        "{url: 'https://example.com/s3cret'}",
        "{webhook: [https://example.com/s3cret]}",
        "{webhook: example.com/s3cret}",
        "{webhook: 'ftp://example.com/s3cret'}",
        "{webhook: 'https:///s3cret'}",
        "{webhook: 'https://example.com/s3cret x'}",
        "{webhook: 'https://example.com:99999/s3cret'}",
        "{webhook: 'https://me:s3cret@example.com/'}"
      })
  void aMistakeIsRefusedWithoutQuotingTheUrl(String alerts) {
    assertThatThrownBy(() -> parse(alerts))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("paylake.yaml: alerts")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }
}
