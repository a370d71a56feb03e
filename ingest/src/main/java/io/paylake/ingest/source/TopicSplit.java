package io.paylake.ingest.source;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.io.IOException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A position, with the id of the topic in which it holds. The connector knows a topic by its name
 * alone, so it would go on from the old offset in one that was deleted and made anew.
 */
final class TopicSplit extends KafkaPartitionSplit {
  private final @Nullable String topicId;

  TopicSplit(KafkaPartitionSplit split, @Nullable String topicId) {
    super(split.getTopicPartition(), split.getStartingOffset());
    this.topicId = topicId;
  }

  static @Nullable String topicIdOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit known ? known.topicId : null;
  }

  /** Splits have no stopping offset, since even a bounded run reads an unbounded source. */
  static final class Serializer implements SimpleVersionedSerializer<KafkaPartitionSplit> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(KafkaPartitionSplit split) {
      var out = new ByteWriter();
      out.writeText(split.getTopic());
      out.writeUnsigned(split.getPartition());
      out.writeSigned(split.getStartingOffset());
      out.writeOptionalText(topicIdOf(split));
      return out.toByteArray();
    }

    @Override
    public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
      if (version != getVersion()) {
        throw new IOException("Kafka positions of version " + version + " cannot be read.");
      }
      var in = new ByteReader(bytes);
      var partition = new TopicPartition(in.readText(), Math.toIntExact(in.readUnsigned()));
      var split = new KafkaPartitionSplit(partition, in.readSigned());
      return new TopicSplit(split, in.readOptionalText());
    }
  }
}
