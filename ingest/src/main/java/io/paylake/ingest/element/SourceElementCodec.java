package io.paylake.ingest.element;

import io.paylake.common.Input;
import io.paylake.common.answer.TimeClusters;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.LateRecordCodec;
import io.paylake.common.codec.ProgressCodec;
import io.paylake.common.codec.RejectCodec;
import io.paylake.ingest.element.SourceElement.ReadReport;
import io.paylake.ingest.element.SourceElement.ShardWatermark;
import io.paylake.ingest.evidence.PartitionReport;
import io.paylake.ingest.flink.CodecType;
import io.paylake.ingest.time.ReaderWatermark;

/** A source element on the wire. */
public final class SourceElementCodec implements Codec<SourceElement> {
  public static final SourceElementCodec INSTANCE = new SourceElementCodec();
  public static final CodecType<SourceElement> TYPE =
      new CodecType<>(SourceElement.class, INSTANCE);

  private enum Kind {
    BATCH,
    WATERMARK,
    READ_REPORT
  }

  @Override
  public void write(SourceElement element, ByteWriter out) {
    if (element instanceof ShardBatch batch) {
      out.writeEnum(Kind.BATCH);
      batch.write(out);
    } else if (element instanceof ShardWatermark forShard) {
      out.writeEnum(Kind.WATERMARK);
      out.writeUnsigned(forShard.shard());
      writeWatermark(forShard.readerWatermark(), out);
    } else {
      out.writeEnum(Kind.READ_REPORT);
      writeReadReport((ReadReport) element, out);
    }
  }

  @Override
  public SourceElement read(ByteReader in) {
    return switch (in.readEnum(Kind.values())) {
      case BATCH -> ShardBatch.read(in);
      case WATERMARK -> new ShardWatermark(in.readSize(), readWatermark(in));
      case READ_REPORT -> readReadReport(in);
    };
  }

  private static void writeWatermark(ReaderWatermark readerWatermark, ByteWriter out) {
    ReaderWatermark.Sender sender = readerWatermark.sender();
    out.writeEnum(sender.input());
    out.writeUnsigned(sender.block());
    out.writeUnsigned(sender.blocks());
    out.writeUnsigned(sender.reader());
    out.writeUnsigned(sender.readers());
    out.writeUnsigned(sender.partitions());
    out.writeUnsigned(sender.allPartitions());
    out.writeBoolean(readerWatermark.holding());
    out.writeOptional(readerWatermark.watermark());
    readerWatermark.times().write(out);
    out.writeAll(readerWatermark.partitions(), PartitionReport::write);
    out.writeOptional(readerWatermark.movedAt());
    out.writeOptional(readerWatermark.confirmedAt());
    out.writeOptional(readerWatermark.sentAt());
  }

  private static ReaderWatermark readWatermark(ByteReader in) {
    return new ReaderWatermark(
        new ReaderWatermark.Sender(
            in.readEnum(Input.values()),
            in.readSize(),
            in.readSize(),
            in.readSize(),
            in.readSize(),
            in.readSize(),
            in.readSize()),
        in.readBoolean(),
        in.readOptional(),
        TimeClusters.read(in),
        in.readAll(PartitionReport::read),
        in.readOptional(),
        in.readOptional(),
        in.readOptional());
  }

  private static void writeReadReport(ReadReport readReport, ByteWriter out) {
    ProgressCodec.INSTANCE.write(readReport.progress(), out);
    out.writeAll(readReport.rejects(), RejectCodec.INSTANCE::write);
    out.writeAll(readReport.setAside(), LateRecordCodec.INSTANCE::write);
    out.writeOptional(readReport.gapUntil());
  }

  private static ReadReport readReadReport(ByteReader in) {
    return new ReadReport(
        ProgressCodec.INSTANCE.read(in),
        in.readAll(RejectCodec.INSTANCE::read),
        in.readAll(LateRecordCodec.INSTANCE::read),
        in.readOptional());
  }
}
