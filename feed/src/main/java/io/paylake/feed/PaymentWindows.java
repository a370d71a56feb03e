package io.paylake.feed;

import io.paylake.common.Times;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.feed.publish.Sums;
import java.util.HashSet;
import java.util.Set;

/**
 * The open windows of one figure of the payments' own time. A payment may leave the join long
 * before its window ends, so the sums of those that have left are kept in checkpoints, and the rest
 * is rebuilt from the join's open records.
 */
final class PaymentWindows {
  interface Publisher {
    void publish(Group group, Sums sums, boolean isFinal);
  }

  private final long lengthMillis;
  private final Publisher publisher;
  private final WindowSums stored = new WindowSums();
  private final WindowSums provisional = new WindowSums();
  private final Set<Group> changed = new HashSet<>();

  /** The watermark from which on all records were counted. A window up to it may lack some. */
  private long countedFrom = Times.NONE;

  PaymentWindows(long lengthMillis, Publisher publisher) {
    this.lengthMillis = lengthMillis;
    this.publisher = publisher;
  }

  void countFrom(long watermark) {
    countedFrom = watermark;
  }

  long countedFrom() {
    return countedFrom;
  }

  void add(WindowSums arrivals, WindowSums rows) {
    arrivals.forEach(provisional::add);
    changed.addAll(arrivals.groups());
    rows.forEach(stored::add);
  }

  /** Publishes the windows that have changed, unless they are stale. */
  void revise(long firstFreshStart) {
    for (Group group : changed) {
      if (group.minute() > countedFrom && group.minute() >= firstFreshStart) {
        publisher.publish(group, provisional.get(group), false);
      }
    }
    changed.clear();
  }

  /** Publishes as final the windows that end by a time, before which the join holds no payment. */
  void close(long end) {
    Set<Group> closed = provisional.startingBy(end - lengthMillis);
    closed.addAll(stored.startingBy(end - lengthMillis));
    for (Group group : closed) {
      if (group.minute() > countedFrom) {
        publisher.publish(group, stored.get(group), true);
      }
    }
    provisional.groups().removeAll(closed);
    stored.groups().removeAll(closed);
    changed.removeAll(closed);
  }

  void writeStored(ByteWriter out) {
    stored.write(out);
  }

  void readStored(ByteReader in) {
    stored.read(in);
    stored.forEach(provisional::add);
  }
}
