package io.paylake.join.commit;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Missing;
import io.paylake.common.PerInput;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.ProgressCodec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.StagedFiles;
import org.apache.flink.util.OutputTag;

/** A report on the wire. */
public final class SubtaskReportCodec implements Codec<SubtaskReport> {
  public static final CodecType<SubtaskReport> TYPE =
      new CodecType<>(SubtaskReport.class, new SubtaskReportCodec());

  /** The side output on which a step reports. */
  public static final OutputTag<SubtaskReport> REPORTS = new OutputTag<>("reports", TYPE);

  private enum Kind {
    STAGED,
    READ,
    JOINED,
    PROVISIONAL
  }

  @Override
  public void write(SubtaskReport report, ByteWriter out) {
    if (report instanceof SubtaskReport.Staged staged) {
      out.writeEnum(Kind.STAGED);
      writeFiles(staged.files(), out);
    } else if (report instanceof SubtaskReport.Read read) {
      out.writeEnum(Kind.READ);
      ProgressCodec.INSTANCE.write(read.progress(), out);
      out.writeOptional(read.gapUntil());
    } else if (report instanceof SubtaskReport.Provisional provisional) {
      out.writeEnum(Kind.PROVISIONAL);
      out.writeText(provisional.figures().toJson());
    } else {
      var joined = (SubtaskReport.Joined) report;
      out.writeEnum(Kind.JOINED);
      out.writeUnsigned(joined.subtask());
      joined.inputs().values().forEach(counted -> writeCounts(counted, out));
      out.writeOptional(joined.closedWatermark());
      out.writeOptional(joined.earliestTime());
      out.writeAll(joined.flags(), SubtaskReportCodec::writeFlag);
      out.writeAll(joined.outages(), SubtaskReportCodec::writeFlag);
    }
  }

  @Override
  public SubtaskReport read(ByteReader in) {
    return switch (in.readEnum(Kind.values())) {
      case STAGED -> new SubtaskReport.Staged(readFiles(in));
      case READ -> new SubtaskReport.Read(ProgressCodec.INSTANCE.read(in), in.readOptional());
      case PROVISIONAL -> new SubtaskReport.Provisional(OpenFigures.fromJson(in.readText()));
      case JOINED ->
          new SubtaskReport.Joined(
              in.readSize(),
              PerInput.of(input -> readCounts(in)),
              in.readOptional(),
              in.readOptional(),
              in.readAll(from -> readFlag(from, true)),
              in.readAll(from -> readFlag(from, true)));
    };
  }

  private static void writeCounts(SubtaskReport.InputCounts counted, ByteWriter out) {
    ProgressCodec.writeCounts(counted.counts(), out);
    out.writeOptional(counted.watermark());
  }

  private static SubtaskReport.InputCounts readCounts(ByteReader in) {
    return new SubtaskReport.InputCounts(
        ProgressCodec.readCounts(in, ProgressCodec.VERSION), in.readOptional());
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
    out.writeOptionalText(time.partition());
    out.writeUnsigned(time.missing().orders());
    out.writeUnsigned(time.missing().payments());
  }

  static FlaggedTime readFlag(ByteReader in, boolean withPartition) {
    return new FlaggedTime(
        in.readEnum(FlaggedTime.Flag.values()),
        in.readOptional(),
        in.readOptional(),
        withPartition ? in.readOptionalText() : null,
        withPartition ? new Missing(in.readUnsigned(), in.readUnsigned()) : Missing.NONE);
  }
}
