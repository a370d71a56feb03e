package io.paylake.ingest.source;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * The state of {@link PartitionEnumerator}.
 *
 * @param starts the first offset of each partition that has been found
 * @param unassigned those that no reader has yet
 */
record KnownPartitions(Map<TopicPartition, Long> starts, Set<TopicPartition> unassigned) {
  KnownPartitions copy() {
    return new KnownPartitions(new HashMap<>(starts), new HashSet<>(unassigned));
  }

  /** Savepoints hold this in version 3 of the layout of Flink's Kafka connector. */
  static final class Serializer implements SimpleVersionedSerializer<KnownPartitions> {
    private static final int SPLIT_VERSION = 0;
    private static final long NO_STOPPING_OFFSET = Long.MIN_VALUE;

    @Override
    public int getVersion() {
      return 3;
    }

    @Override
    public byte[] serialize(KnownPartitions known) {
      ByteArrayDataOutput out = ByteStreams.newDataOutput();
      out.writeInt(known.starts.size());
      out.writeInt(SPLIT_VERSION);
      known.starts.forEach(
          (partition, offset) -> {
            ByteArrayDataOutput split = ByteStreams.newDataOutput();
            split.writeUTF(partition.topic());
            split.writeInt(partition.partition());
            split.writeLong(offset);
            split.writeLong(NO_STOPPING_OFFSET);
            byte[] bytes = split.toByteArray();
            out.writeInt(bytes.length);
            out.write(bytes);
            out.writeInt(known.unassigned.contains(partition) ? 1 : 0);
          });
      out.writeBoolean(!known.starts.isEmpty());
      return out.toByteArray();
    }

    @Override
    public KnownPartitions deserialize(int version, byte[] bytes) throws IOException {
      if (version != getVersion()) {
        throw new IOException(
            "A newer paylake saved these partitions, in version " + version + ".");
      }
      var known = new KnownPartitions(new HashMap<>(), new HashSet<>());
      var in = new DataInputStream(new ByteArrayInputStream(bytes));
      int count = in.readInt();
      in.skipNBytes(Integer.BYTES);
      for (int index = 0; index < count; index++) {
        in.skipNBytes(Integer.BYTES);
        var partition = new TopicPartition(in.readUTF(), in.readInt());
        known.starts.put(partition, in.readLong());
        in.skipNBytes(Long.BYTES);
        if (in.readInt() == 1) {
          known.unassigned.add(partition);
        }
      }
      return known;
    }
  }
}
