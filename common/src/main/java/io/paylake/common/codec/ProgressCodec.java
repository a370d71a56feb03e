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

  /**
   * The version that is written. Version 1 lacks the last three counts and the unusable sources.
   */
  public static final int VERSION = 2;

  @Override
  public void write(Progress progress, ByteWriter out) {
    out.writeEnum(progress.input());
    writeCounts(progress.counts(), out);
    out.writeOptional(progress.watermark());
    out.writeOptional(progress.joinWatermark());
    out.writeAll(progress.partitions(), ProgressCodec::writePartition);
    writeUnusable(progress.unusable(), out);
    writeHistogram(progress.arrivalDelay(), out);
    writeHistogram(progress.disorder(), out);
  }

  @Override
  public Progress read(ByteReader in) {
    return read(in, VERSION);
  }

  public static Progress read(ByteReader in, int version) {
    return new Progress(
        in.readEnum(Input.values()),
        readCounts(in, version),
        in.readOptional(),
        in.readOptional(),
        in.readAll(ProgressCodec::readPartition),
        readUnusable(in, version),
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
    out.writeSigned(counts.superseded());
    out.writeSigned(counts.deferred());
    out.writeSigned(counts.deletes());
  }

  public static Counts readCounts(ByteReader in, int version) {
    return new Counts(
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        version == 1 ? 0 : in.readSigned(),
        version == 1 ? 0 : in.readSigned(),
        version == 1 ? 0 : in.readSigned());
  }

  public static void writeUnusable(Map<String, Long> rowsBySource, ByteWriter out) {
    out.writeAll(
        rowsBySource.entrySet(),
        (source, to) -> {
          to.writeText(source.getKey());
          to.writeUnsigned(source.getValue());
        });
  }

  public static Map<String, Long> readUnusable(ByteReader in, int version) {
    Map<String, Long> rowsBySource = new TreeMap<>();
    for (int left = version == 1 ? 0 : in.readSize(); left > 0; left--) {
      rowsBySource.put(in.readText(), in.readUnsigned());
    }
    return rowsBySource;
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
