package io.paylake.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.it.TestKafka;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalBrokerTest {
  @Test
  void comesBackOnTheSamePortWithItsData(@TempDir Path folder) throws Exception {
    TestKafka kafka;
    String topic;
    try (LocalBroker broker = LocalBroker.start(folder)) {
      kafka = new TestKafka(broker.bootstrapServers());
      topic = kafka.createTopic("kept", 1);
      kafka.send(topic, 0, "first", "second");
    }
    try (LocalBroker broker = LocalBroker.start(folder);
        var producer = kafka.producer(Map.of())) {
      assertThat(broker.bootstrapServers()).isEqualTo(kafka.bootstrapServers());
      assertThat(producer.send(new ProducerRecord<>(topic, new byte[1])).get().offset())
          .isEqualTo(2);
    }
  }
}
