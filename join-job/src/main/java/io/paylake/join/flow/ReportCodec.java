package io.paylake.join.flow;

import io.paylake.common.FlaggedTime;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.ProgressCodec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.stream.StagedFiles;
import org.apache.flink.util.OutputTag;

/** A report on the wire. */
public final class ReportCodec implements Codec<Report> {
  public static final CodecType<Report> TYPE = new CodecType<>(Report.class, new ReportCodec());

  /** The side output on which a step reports. */
  public static final OutputTag<Report> REPORTS = new OutputTag<>("reports", TYPE);

  private enum Kind {
    STAGED,
    READ,
    JOINED
  }

  @Override
  public void write(Report report, ByteWriter out) {
    if (report instanceof Report.Staged staged) {
      out.writeEnum(Kind.STAGED);
      writeFiles(staged.files(), out);
    } else if (report instanceof Report.Read read) {
      out.writeEnum(Kind.READ);
      ProgressCodec.INSTANCE.write(read.progress(), out);
      out.writeOptional(read.gapUntil());
    } else {
      var joined = (Report.Joined) report;
      out.writeEnum(Kind.JOINED);
      out.writeUnsigned(joined.subtask());
      writeSide(joined.orders(), out);
      writeSide(joined.payments(), out);
      out.writeOptional(joined.closedWatermark());
      out.writeOptional(joined.earliestTime());
      out.writeAll(joined.flags(), ReportCodec::writeFlag);
    }
  }

  @Override
  public Report read(ByteReader in) {
    return switch (in.readEnum(Kind.values())) {
      case STAGED -> new Report.Staged(readFiles(in));
      case READ -> new Report.Read(ProgressCodec.INSTANCE.read(in), in.readOptional());
      case JOINED ->
          new Report.Joined(
              in.readSize(),
              readSide(in),
              readSide(in),
              in.readOptional(),
              in.readOptional(),
              in.readAll(ReportCodec::readFlag));
    };
  }

  private static void writeSide(Report.Side side, ByteWriter out) {
    ProgressCodec.writeCounts(side.counts(), out);
    out.writeOptional(side.watermark());
  }

  private static Report.Side readSide(ByteReader in) {
    return new Report.Side(ProgressCodec.readCounts(in), in.readOptional());
  }

  public static void writeFiles(StagedFiles files, ByteWriter out) {
    out.writeEnum(files.table());
    out.writeBytes(files.encoded());
  }

  public static StagedFiles readFiles(ByteReader in) {
    return new StagedFiles(in.readEnum(TableName.values()), in.readBytes());
  }

  public static void writeFlag(FlaggedTime time, ByteWriter out) {
    out.writeEnum(time.flag());
    out.writeOptional(time.from());
    out.writeOptional(time.until());
  }

  public static FlaggedTime readFlag(ByteReader in) {
    return new FlaggedTime(
        in.readEnum(FlaggedTime.Flag.values()), in.readOptional(), in.readOptional());
  }
}
