package io.paylake.ingest.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.config.SourceConfig;
import io.paylake.shop.TestInputs;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It stands in this module because the broker does, and that depends on {@code ingest}. */
class TopicSamplerTest {
  @TempDir Path folder;

  @Test
  void theNewestMessagesComeEquallyFromThePartitionsThatHaveAny() {
    var inputs = TestInputs.onKafka(folder, TestKafka.shared(), 3);
    inputs.sendText(Input.ORDERS, 0, "a1", "a2", "a3", "a4");
    inputs.sendText(Input.ORDERS, 2, "c1", "c2", "c3");

    assertThat(sample(inputs, Input.ORDERS, 4)).containsExactlyInAnyOrder("a3", "a4", "c2", "c3");
    assertThat(sample(inputs, Input.ORDERS, 100)).hasSize(7);
    assertThat(sample(inputs, Input.PAYMENTS, 100)).isEmpty();
  }

  private static List<String> sample(TestInputs<?> inputs, Input input, int size) {
    var kafka = (SourceConfig.Kafka) inputs.config().firstBlock(input).source();
    return new TopicSampler(kafka, input.label())
        .take(size).stream().map(message -> new String(message.value(), UTF_8)).toList();
  }
}
