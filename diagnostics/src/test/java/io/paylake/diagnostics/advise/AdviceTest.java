package io.paylake.diagnostics.advise;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Printed;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.shop.TestInputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdviceTest {
  @TempDir Path folder;

  @Test
  void recommendsFromFilesAndWarnsOfDisorderInAMonotonousInput() {
    List<Fact> facts = new ArrayList<>();
    for (int second = 0; second < 100; second++) {
      facts.add(order("o" + second, at("10:00") + second * 1000L));
      facts.add(payment("o" + second, at("10:01") + (second - (second % 10 == 9 ? 9 : 0)) * 1000L));
    }
    var inputs = TestInputs.onFiles(folder).send(0, facts);

    String out = advice(inputs);

    assertThat(out)
        .contains("payments.watermark is monotonous, but 10.00% of them come out of order")
        .contains("payments:\n  watermark:\n    strategy: bounded\n    max-delay: 10s");
    assertThat(recommended(out).firstBlock(Input.PAYMENTS).watermark().maxDelayMillis())
        .isEqualTo(10_000);
  }

  @Test
  void aPunctuatedInputIsRecommendedWithItsMarker() {
    var inputs =
        TestInputs.onFiles(folder)
            .set("payments.watermark", "{strategy: punctuated, marker: {currency: [EUR, 'a: b']}}")
            .send(order("o", at("10:00")), payment("o", at("10:01")));

    String out = advice(inputs);

    assertThat(out).containsPattern("result delay +note");
    assertThat(recommended(out).firstBlock(Input.PAYMENTS).watermark().marker())
        .isEqualTo(Map.of("currency", List.of("EUR", "a: b")));
  }

  private Config recommended(String out) {
    String yaml =
        out.substring(out.indexOf("orders:\n")).replace("  watermark:", "  files: x\n  watermark:");
    return Config.parse(yaml + "warehouse: {path: w}", folder.resolve("c"), Map.of());
  }

  private static String advice(TestInputs<?> inputs) {
    return Printed.by(out -> Advice.of(inputs.config(), false, Times.DAY, 200_000, out).print());
  }
}
