package io.paylake.common.codec;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import java.util.Map;
import java.util.TreeMap;

/** An input's progress, and its parts. */
public final class ProgressCodec implements Codec<Progress> {
  public static final ProgressCodec INSTANCE = new ProgressCodec();

  @Override
  public void write(Progress progress, ByteWriter out) {
    out.writeEnum(progress.input());
    writeCounts(progress.counts(), out);
    out.writeOptional(progress.watermark());
    out.writeOptional(progress.joinWatermark());
    out.writeAll(progress.partitions(), ProgressCodec::writePartition);
    writeHistogram(progress.arrivalDelay(), out);
    writeHistogram(progress.disorder(), out);
  }

  @Override
  public Progress read(ByteReader in) {
    return new Progress(
        in.readEnum(Input.values()),
        readCounts(in),
        in.readOptional(),
        in.readOptional(),
        in.readAll(ProgressCodec::readPartition),
        readHistogram(in),
        readHistogram(in));
  }

  public static void writeCounts(Counts counts, ByteWriter out) {
    out.writeSigned(counts.read());
    out.writeSigned(counts.stored());
    out.writeSigned(counts.late());
    out.writeSigned(counts.duplicates());
    out.writeSigned(counts.filtered());
    out.writeSigned(counts.rejected());
    out.writeSigned(counts.open());
  }

  public static Counts readCounts(ByteReader in) {
    return new Counts(
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned());
  }

  private static void writePartition(PartitionProgress partition, ByteWriter out) {
    out.writeText(partition.partition());
    out.writeSigned(partition.position());
    out.writeSigned(partition.oldestOpenPosition());
    out.writeOptional(partition.newestTime());
    out.writeOptional(partition.watermark());
    out.writeEnum(partition.state());
    out.writeOptionalText(partition.topicId());
  }

  private static PartitionProgress readPartition(ByteReader in) {
    return new PartitionProgress(
        in.readText(),
        in.readSigned(),
        in.readSigned(),
        in.readOptional(),
        in.readOptional(),
        in.readEnum(PartitionProgress.State.values()),
        in.readOptionalText());
  }

  private static void writeHistogram(Map<Long, Long> buckets, ByteWriter out) {
    out.writeUnsigned(buckets.size());
    buckets.forEach(
        (bound, count) -> {
          out.writeUnsigned(bound);
          out.writeUnsigned(count);
        });
  }

  private static Map<Long, Long> readHistogram(ByteReader in) {
    Map<Long, Long> buckets = new TreeMap<>();
    for (int left = in.readSize(); left > 0; left--) {
      buckets.put(in.readUnsigned(), in.readUnsigned());
    }
    return buckets;
  }
}
