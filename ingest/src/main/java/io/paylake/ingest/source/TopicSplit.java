package io.paylake.ingest.source;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A position, with the id of the topic in which it holds. The connector knows a topic by its name
 * alone, so it would go on from the old offset in one that was deleted and made anew.
 */
final class TopicSplit extends KafkaPartitionSplit {
  static final Codec<KafkaPartitionSplit> CODEC = Codec.of(TopicSplit::write, TopicSplit::read);

  private final @Nullable String topicId;

  TopicSplit(KafkaPartitionSplit split, @Nullable String topicId) {
    super(split.getTopicPartition(), split.getStartingOffset());
    this.topicId = topicId;
  }

  static @Nullable String topicIdOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit known ? known.topicId : null;
  }

  /** Splits have no stopping offset, since even a bounded run reads an unbounded source. */
  private static void write(KafkaPartitionSplit split, ByteWriter out) {
    out.writeText(split.getTopic());
    out.writeUnsigned(split.getPartition());
    out.writeSigned(split.getStartingOffset());
    out.writeOptionalText(topicIdOf(split));
  }

  private static KafkaPartitionSplit read(ByteReader in) {
    var partition = new TopicPartition(in.readText(), Math.toIntExact(in.readUnsigned()));
    var split = new KafkaPartitionSplit(partition, in.readSigned());
    return new TopicSplit(split, in.readOptionalText());
  }
}
