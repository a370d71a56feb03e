package io.paylake.join.commit;

import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one partition stood at recent commits, from its oldest open position on.
 *
 * @param points oldest first; no record before a point's position is newer than its newest time
 */
record PartitionHistory(String partition, @Nullable String topicId, List<Point> points) {

  record Point(long position, long newestTime) {}

  static PartitionHistory startingAt(PartitionProgress first) {
    return new PartitionHistory(
        first.partition(),
        first.topicId(),
        List.of(new Point(first.oldestOpenPosition(), Times.NONE)));
  }

  /** Adds a point, and drops those that are no longer needed once records up to a time closed. */
  PartitionHistory advance(PartitionProgress now, long closedTime) {
    List<Point> kept = new ArrayList<>(continuesWith(now) ? points : startingOver(now));
    Point last = kept.get(kept.size() - 1);
    long newestTime = Math.max(last.newestTime(), now.newestTime());
    // One point a minute of event time bounds the history while the watermark stands still.
    if (kept.size() > 1 && Times.minuteOf(newestTime) == Times.minuteOf(last.newestTime())) {
      kept.remove(kept.size() - 1);
    }
    kept.add(new Point(now.position(), newestTime));
    while (kept.size() > 1 && kept.get(1).newestTime() <= closedTime) {
      kept.remove(0);
    }
    return new PartitionHistory(partition, now.topicId(), kept);
  }

  private boolean continuesWith(PartitionProgress now) {
    return now.position() >= points.get(points.size() - 1).position()
        && (topicId == null || topicId.equals(now.topicId()));
  }

  /** The old offsets mean nothing in a partition that was truncated or made anew. */
  private List<Point> startingOver(PartitionProgress now) {
    long start = Math.min(now.oldestOpenPosition(), now.position());
    return List.of(new Point(start, points.get(points.size() - 1).newestTime()));
  }

  PartitionProgress describe(long position, long watermark, PartitionProgress.State state) {
    return new PartitionProgress(
        partition,
        position,
        points.get(0).position(),
        points.get(points.size() - 1).newestTime(),
        watermark,
        state,
        topicId);
  }
}
