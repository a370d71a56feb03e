package io.paylake.join.commit;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.ProgressCodec;
import io.paylake.join.flow.ReportCodec;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.StreamCommit;

/** The committer's state as bytes. */
public final class BooksCodec implements Codec<Books> {
  @Override
  public void write(Books books, ByteWriter out) {
    out.writeText(books.warehouseId());
    out.writeOptionalText(books.writtenBy());
    out.writeUnsigned(books.epoch());
    out.writeUnsigned(books.sequence());
    out.writeOptionalText(books.committed() == null ? null : books.committed().toString());
    out.writeAll(books.pending(), BooksCodec::writeCommit);
    writeAccount(books.orders(), out);
    writeAccount(books.payments(), out);
    out.writeSigned(books.earliestTime());
    out.writeAll(books.flags(), ReportCodec::writeFlag);
  }

  @Override
  public Books read(ByteReader in) {
    String warehouseId = in.readText();
    String writtenBy = in.readOptionalText();
    long epoch = in.readUnsigned();
    long sequence = in.readUnsigned();
    String committed = in.readOptionalText();
    return new Books(
        warehouseId,
        writtenBy,
        epoch,
        sequence,
        committed == null ? null : CommitMark.parse(committed),
        in.readAll(BooksCodec::readCommit),
        readAccount(in),
        readAccount(in),
        in.readSigned(),
        in.readAll(ReportCodec::readFlag));
  }

  private static void writeCommit(StreamCommit commit, ByteWriter out) {
    out.writeText(commit.mark().toString());
    out.writeAll(commit.files(), ReportCodec::writeFiles);
    out.writeAll(commit.progress(), ProgressCodec.INSTANCE::write);
    out.writeOptional(commit.frontier());
    out.writeSigned(commit.earliestTime());
    out.writeAll(commit.flags(), ReportCodec::writeFlag);
  }

  private static StreamCommit readCommit(ByteReader in) {
    return new StreamCommit(
        CommitMark.parse(in.readText()),
        in.readAll(ReportCodec::readFiles),
        in.readAll(ProgressCodec.INSTANCE::read),
        in.readOptional(),
        in.readSigned(),
        in.readAll(ReportCodec::readFlag));
  }

  private static void writeAccount(Books.Account account, ByteWriter out) {
    ProgressCodec.writeCounts(account.totals(), out);
    out.writeAll(account.partitions(), BooksCodec::writeHistory);
  }

  private static Books.Account readAccount(ByteReader in) {
    return new Books.Account(ProgressCodec.readCounts(in), in.readAll(BooksCodec::readHistory));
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
