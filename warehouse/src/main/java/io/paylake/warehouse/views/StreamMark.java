package io.paylake.warehouse.views;

import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A commit of the stream, as a table's properties and its snapshots' summaries name it. */
public record StreamMark(long epoch, long sequence) {
  public static final String KEY = "paylake.stream.commit";

  /** Precedes every commit. */
  public static final StreamMark NONE = new StreamMark(Long.MIN_VALUE, Long.MIN_VALUE);

  private static final Comparator<StreamMark> ORDER =
      Comparator.comparingLong(StreamMark::epoch).thenComparingLong(StreamMark::sequence);

  /** Returns the mark among properties or in a summary, or {@link #NONE}. */
  public static StreamMark in(@Nullable Map<String, String> entries) {
    String text = entries == null ? null : entries.get(KEY);
    if (text == null) {
      return NONE;
    }
    String[] parts = text.split(":", -1);
    return new StreamMark(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }

  public boolean isAfter(StreamMark other) {
    return ORDER.compare(this, other) > 0;
  }
}
