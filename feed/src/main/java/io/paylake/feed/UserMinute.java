package io.paylake.feed;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.feed.publish.FeedPublisher;
import it.unimi.dsi.fastutil.objects.Object2IntMaps;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.HashSet;
import java.util.Set;

/** Each user's unpaid orders of one minute. A user who was once listed is followed to the end. */
final class UserMinute {
  private final long minute;
  private final int threshold;
  private final Object2IntOpenHashMap<String> provisional = new Object2IntOpenHashMap<>();
  private final Object2IntOpenHashMap<String> stored = new Object2IntOpenHashMap<>();
  private final Set<String> listed = new HashSet<>();
  private final Set<String> changed = new HashSet<>();
  private boolean announced;

  UserMinute(long minute, int threshold) {
    this.minute = minute;
    this.threshold = threshold;
  }

  void change(String userId, int unpaidOrders) {
    int count = provisional.addTo(userId, unpaidOrders) + unpaidOrders;
    if (count == 0) {
      provisional.removeInt(userId);
    }
    if (announced && (count >= threshold || listed.contains(userId))) {
      changed.add(userId);
    }
  }

  void store(String userId, int unpaidOrders) {
    stored.addTo(userId, unpaidOrders);
  }

  void list(String userId) {
    listed.add(userId);
  }

  /** Lists the users at the threshold, unless that has been done. */
  void announce(FeedPublisher publisher) {
    if (!announced) {
      announced = true;
      publishAll(provisional, false, publisher);
    }
  }

  void revise(FeedPublisher publisher) {
    for (String userId : changed) {
      int count = provisional.getInt(userId);
      if (count >= threshold || listed.contains(userId)) {
        listed.add(userId);
        publisher.user(minute, userId, count, false);
      }
    }
    changed.clear();
  }

  void finish(FeedPublisher publisher) {
    publishAll(stored, true, publisher);
  }

  private void publishAll(
      Object2IntOpenHashMap<String> counts, boolean isFinal, FeedPublisher publisher) {
    for (var count : Object2IntMaps.fastIterable(counts)) {
      if (count.getIntValue() >= threshold) {
        listed.add(count.getKey());
      }
    }
    listed.forEach(userId -> publisher.user(minute, userId, counts.getInt(userId), isFinal));
  }

  /** Writes what a restart cannot learn from the join's open records. */
  void write(ByteWriter out) {
    out.writeAll(listed, (userId, to) -> to.writeText(userId));
    out.writeAll(
        stored.object2IntEntrySet(),
        (count, to) -> {
          to.writeText(count.getKey());
          to.writeUnsigned(count.getIntValue());
        });
  }

  void read(ByteReader in) {
    listed.addAll(in.readAll(ByteReader::readText));
    for (int left = in.readSize(); left > 0; left--) {
      stored.put(in.readText(), in.readSize());
    }
  }
}
