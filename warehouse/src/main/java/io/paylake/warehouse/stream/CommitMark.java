package io.paylake.warehouse.stream;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names one commit of the stream. Each table records the last that it took part in.
 *
 * @param epoch rises when the stream starts over without its state
 * @param sequence rises with every commit, across epochs too
 * @param id tells apart two commits of one sequence number, made from different states
 */
public record CommitMark(long epoch, long sequence, long checkpointId, String id)
    implements Serializable {

  public static final String PROPERTY = "paylake.stream.commit";

  public static @Nullable CommitMark in(Map<String, String> properties) {
    String text = properties.get(PROPERTY);
    return text == null ? null : parse(text);
  }

  public static CommitMark parse(String text) {
    String[] parts = text.split(":", 4);
    return new CommitMark(
        Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]), parts[3]);
  }

  /** Returns the sequence number of a table's last commit, or 0 before the first. */
  public static long sequenceIn(Map<String, String> properties) {
    CommitMark mark = in(properties);
    return mark == null ? 0 : mark.sequence;
  }

  @Override
  public String toString() {
    return epoch + ":" + sequence + ":" + checkpointId + ":" + id;
  }
}
