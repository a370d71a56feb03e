package io.paylake.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KnownPartitionsTest {
  private static final TopicPartition READ = new TopicPartition("orders", 0);
  private static final TopicPartition WAITING = new TopicPartition("orders", 7);
  private static final KnownPartitions KNOWN =
      new KnownPartitions(Map.of(READ, TopicSplit.EARLIEST, WAITING, 42L), Set.of(WAITING));

  private final KnownPartitions.Serializer serializer = new KnownPartitions.Serializer();

  @Test
  void readsWhatFlinksKafkaConnectorSaved() throws IOException {
    var connector = new KafkaSourceEnumStateSerializer();
    var saved =
        new KafkaSourceEnumState(
            List.of(new KafkaPartitionSplit(READ, KafkaPartitionSplit.EARLIEST_OFFSET)),
            List.of(new KafkaPartitionSplit(WAITING, 42)),
            true);

    assertThat(serializer.deserialize(connector.getVersion(), connector.serialize(saved)))
        .isEqualTo(KNOWN);
  }

  @Test
  void readsWhatItSaves() throws IOException {
    assertThat(serializer.deserialize(serializer.getVersion(), serializer.serialize(KNOWN)))
        .isEqualTo(KNOWN);
  }
}
