package io.paylake.ingest.evidence;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.List;

/**
 * What a reader says of one partition at an emit interval.
 *
 * @param silent whether event time has stopped waiting for it
 * @param longestPause the longest event time between two of the arrivals
 * @param arrivals the records that have moved its time, or come behind it, since the last report
 */
public record PartitionReport(
    String name, boolean silent, long watermark, long longestPause, List<Span> arrivals) {
  public void write(ByteWriter out) {
    out.writeText(name);
    out.writeBoolean(silent);
    out.writeOptional(watermark);
    out.writeUnsigned(longestPause);
    out.writeAll(
        arrivals,
        (span, to) -> {
          to.writeUnsigned(span.count());
          to.writeSigned(span.oldest());
          to.writeUnsigned(span.newest() - span.oldest());
        });
  }

  public static PartitionReport read(ByteReader in) {
    return new PartitionReport(
        in.readText(),
        in.readBoolean(),
        in.readOptional(),
        in.readUnsigned(),
        in.readAll(PartitionReport::readSpan));
  }

  private static Span readSpan(ByteReader in) {
    long count = in.readUnsigned();
    long oldest = in.readSigned();
    return new Span(count, oldest, oldest + in.readUnsigned());
  }
}
