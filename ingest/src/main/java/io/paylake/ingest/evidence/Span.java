package io.paylake.ingest.evidence;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/** Some records of one partition, taken to be spread evenly from the oldest time to the newest. */
public record Span(long count, long oldest, long newest) {
  /** Returns how many of them lie after one time, up to another. */
  double within(long after, long until) {
    long overlap = Math.min(newest, until) - Math.max(oldest - 1, after);
    return overlap <= 0 ? 0 : (double) count * overlap / (newest - oldest + 1);
  }

  static void writeAll(List<Span> spans, ByteWriter out) {
    out.writeUnsigned(spans.size());
    long previous = 0;
    for (Span span : spans) {
      out.writeUnsigned(span.count);
      out.writeSigned(span.oldest - previous);
      out.writeUnsigned(span.newest - span.oldest);
      previous = span.newest;
    }
  }

  static List<Span> readAll(ByteReader in) {
    List<Span> spans = new ArrayList<>();
    long previous = 0;
    for (int left = in.readSize(); left > 0; left--) {
      long count = in.readUnsigned();
      long oldest = previous + in.readSigned();
      previous = oldest + in.readUnsigned();
      spans.add(new Span(count, oldest, previous));
    }
    return spans;
  }
}
