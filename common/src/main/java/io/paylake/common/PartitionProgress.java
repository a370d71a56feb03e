package io.paylake.common;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How far one Kafka partition, or an input's files, have been read.
 *
 * @param position the next offset to read, or -1 while unknown; for files, the rows read
 * @param oldestOpenPosition an offset before which no record is still in the join's state
 * @param newestTime the greatest event time among the usable records read, or {@link Times#NONE}
 * @param topicId Kafka's id of the topic to which the offsets belong, if known
 */
public record PartitionProgress(
    String partition,
    long position,
    long oldestOpenPosition,
    long newestTime,
    long watermark,
    State state,
    @Nullable String topicId)
    implements Serializable {

  /** What the reader knows about the rest of the partition. */
  public enum State {
    /** Records are arriving, or may be waiting. */
    ACTIVE,
    /** Held back until the other partitions catch up in event time. */
    AHEAD,
    /** Silent for {@code idle-after}, and confirmed to hold nothing more. */
    IDLE,
    /** The broker does not answer. */
    UNREACHABLE,
    /** Read up to the end that {@code --once} or {@code --drain} set. */
    FINISHED,
    /** Read before, but by no reader now: the job is starting, or its topic is no longer named. */
    UNASSIGNED,
    /** Files that are read to their end, while the next one is not yet overdue. */
    WAITING;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
