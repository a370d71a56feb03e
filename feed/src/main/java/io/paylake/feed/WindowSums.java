package io.paylake.feed;

import io.paylake.common.Dimensions;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.feed.publish.Sums;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Sums by group: of orders or attempts for each minute, or of payments for each five minutes. */
final class WindowSums {
  static final long PAYMENT_WINDOW_MILLIS = 5 * Times.MINUTE;

  private final Map<Group, Sums> groups = new HashMap<>();

  static Group groupOf(Payment payment) {
    long start = payment.time() - Math.floorMod(payment.time(), PAYMENT_WINDOW_MILLIS);
    return new Group(start, payment.currency(), Dimensions.NONE);
  }

  void add(Group group, Sums sums) {
    groups.merge(group, sums, Sums::plus);
  }

  void add(Payment payment) {
    add(groupOf(payment), Sums.of(payment));
  }

  Sums get(Group group) {
    return groups.getOrDefault(group, Sums.ZERO);
  }

  void forEach(BiConsumer<Group, Sums> action) {
    groups.forEach(action);
  }

  /** Returns the groups. Removing one removes its sums. */
  Set<Group> groups() {
    return groups.keySet();
  }

  /** Returns a copy of the groups that start at or before a time. */
  Set<Group> startingBy(long lastStart) {
    Set<Group> early = new HashSet<>(groups.keySet());
    early.removeIf(group -> group.minute() > lastStart);
    return early;
  }

  void write(ByteWriter out) {
    out.writeUnsigned(groups.size());
    groups.forEach(
        (group, sums) -> {
          group.write(out);
          out.writeSigned(sums.count());
          out.writeSigned(sums.paid());
          out.writeSum(sums.amount());
          out.writeSum(sums.paidAmount());
        });
  }

  /** Adds what {@link #write} wrote. */
  void read(ByteReader in) {
    for (int left = in.readSize(); left > 0; left--) {
      add(Group.read(in), new Sums(in.readSigned(), in.readSigned(), in.readSum(), in.readSum()));
    }
  }
}
