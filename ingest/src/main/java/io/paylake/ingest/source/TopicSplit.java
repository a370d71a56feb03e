package io.paylake.ingest.source;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The next offset to read in a partition.
 *
 * @param topicId of the topic in which the offset holds, since one that was deleted and made anew
 *     has the same name
 */
record TopicSplit(TopicPartition partition, long offset, @Nullable String topicId)
    implements SourceSplit {
  /** The offset that stands for the oldest record that the partition still has. */
  static final long EARLIEST = -2;

  static final Codec<TopicSplit> CODEC = Codec.of(TopicSplit::write, TopicSplit::read);

  @Override
  public String splitId() {
    return partition.toString();
  }

  private static void write(TopicSplit split, ByteWriter out) {
    out.writeText(split.partition.topic());
    out.writeUnsigned(split.partition.partition());
    out.writeSigned(split.offset);
    out.writeOptionalText(split.topicId);
  }

  private static TopicSplit read(ByteReader in) {
    var partition = new TopicPartition(in.readText(), Math.toIntExact(in.readUnsigned()));
    return new TopicSplit(partition, in.readSigned(), in.readOptionalText());
  }
}
