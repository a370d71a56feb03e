package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Holds the alert rules and the Grafana dashboard against what a running job reports. */
final class Monitoring {
  private static final Pattern METRIC = Pattern.compile("\\bflink_\\w+");

  private Monitoring() {}

  static void assertNamesAreReported(String scraped) {
    List<String> reported = namesIn(scraped);
    for (String file : List.of("prometheus/alerts.yml", "grafana/paylake.json")) {
      assertThat(namesIn(read(file))).as(file).isNotEmpty().isSubsetOf(reported);
    }
    assertThat(scraped).contains("job_name=\"paylake\"", "input=\"orders\"");
  }

  private static List<String> namesIn(String text) {
    return METRIC.matcher(text).results().map(MatchResult::group).distinct().toList();
  }

  private static String read(String file) {
    try {
      return Files.readString(Flink.ROOT.resolve("infra").resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
