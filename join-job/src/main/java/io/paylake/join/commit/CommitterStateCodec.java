package io.paylake.join.commit;

import io.paylake.common.FlaggedTime;
import io.paylake.common.PerInput;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.ProgressCodec;
import io.paylake.common.codec.StateCodec;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.StreamCommit;
import java.util.List;

/**
 * The committer's state as bytes. Version 1 has that of {@link ProgressCodec}, and before 3 a flag
 * names no partition.
 */
public final class CommitterStateCodec implements StateCodec<CommitterState> {
  @Override
  public String id() {
    return "io.paylake.join.commit.BooksCodec";
  }

  @Override
  public int version() {
    return 3;
  }

  @Override
  public void write(CommitterState state, ByteWriter out) {
    out.writeText(state.warehouseId());
    out.writeOptionalText(state.writtenBy());
    out.writeUnsigned(state.epoch());
    out.writeUnsigned(state.sequence());
    out.writeOptionalText(state.committed() == null ? null : state.committed().toString());
    out.writeAll(state.pending(), CommitterStateCodec::writeCommit);
    state.inputs().values().forEach(input -> writeInput(input, out));
    out.writeSigned(state.earliestTime());
    out.writeAll(state.flags(), SubtaskReportCodec::writeFlag);
  }

  @Override
  public CommitterState read(ByteReader in, int version) {
    String warehouseId = in.readText();
    String writtenBy = in.readOptionalText();
    long epoch = in.readUnsigned();
    long sequence = in.readUnsigned();
    String committed = in.readOptionalText();
    return new CommitterState(
        warehouseId,
        writtenBy,
        epoch,
        sequence,
        committed == null ? null : CommitMark.parse(committed),
        in.readAll(from -> readCommit(from, version)),
        PerInput.of(input -> readInput(in, version)),
        in.readSigned(),
        readFlags(in, version));
  }

  private static void writeCommit(StreamCommit commit, ByteWriter out) {
    out.writeText(commit.mark().toString());
    out.writeAll(commit.files(), SubtaskReportCodec::writeFiles);
    out.writeAll(commit.progress(), ProgressCodec.INSTANCE::write);
    out.writeOptional(commit.frontier());
    out.writeSigned(commit.earliestTime());
    out.writeAll(commit.flags(), SubtaskReportCodec::writeFlag);
  }

  private static StreamCommit readCommit(ByteReader in, int version) {
    return new StreamCommit(
        CommitMark.parse(in.readText()),
        in.readAll(SubtaskReportCodec::readFiles),
        in.readAll(from -> ProgressCodec.read(from, version)),
        in.readOptional(),
        in.readSigned(),
        readFlags(in, version));
  }

  private static List<FlaggedTime> readFlags(ByteReader in, int version) {
    return in.readAll(from -> SubtaskReportCodec.readFlag(from, version >= 3));
  }

  private static void writeInput(CommitterState.InputState inputState, ByteWriter out) {
    ProgressCodec.writeCounts(inputState.totals(), out);
    out.writeAll(inputState.partitions(), CommitterStateCodec::writeHistory);
    ProgressCodec.writeUnusable(inputState.unusable(), out);
  }

  private static CommitterState.InputState readInput(ByteReader in, int version) {
    return new CommitterState.InputState(
        ProgressCodec.readCounts(in, version),
        in.readAll(CommitterStateCodec::readHistory),
        ProgressCodec.readUnusable(in, version));
  }

  private static void writeHistory(PartitionHistory history, ByteWriter out) {
    out.writeText(history.partition());
    out.writeOptionalText(history.topicId());
    out.writeAll(
        history.points(),
        (point, to) -> {
          to.writeSigned(point.position());
          to.writeOptional(point.newestTime());
        });
  }

  private static PartitionHistory readHistory(ByteReader in) {
    return new PartitionHistory(
        in.readText(),
        in.readOptionalText(),
        in.readAll(from -> new PartitionHistory.Point(from.readSigned(), from.readOptional())));
  }
}
