package io.paylake.feed;

import io.paylake.common.Times;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.Rules;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.feed.publish.FeedPublisher;
import io.paylake.feed.publish.Sums;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Adds up the subtasks' updates, and decides which figures to publish. A figure that lacks some of
 * its records, because they closed before the feed or this run began, is not published.
 */
final class FigureAggregator {
  private final Rules rules;
  private final Freshness freshness;
  private final int threshold;
  private final FeedPublisher publisher;

  // Kept in checkpoints.
  private final PaymentWindows payments;
  private final PaymentWindows attempts;
  private final NavigableMap<Long, UserMinute> users = new TreeMap<>();
  private boolean begun;
  private boolean attemptsBegun;
  private long lastClosedOrder = Times.NONE;

  // Rebuilt from the join's open records.
  private final WindowSums minutes = new WindowSums();

  private final Set<Group> changedMinutes = new HashSet<>();

  private final Map<Integer, Long> heardUntil = new HashMap<>();
  private boolean allHeard;
  private long runStart = Times.NONE;

  /** Rows wait here for the watermark behind them, which comes before any checkpoint. */
  private final List<MinuteMetrics> finalMinutes = new ArrayList<>();

  FigureAggregator(Freshness freshness, int threshold, FeedPublisher publisher) {
    this.rules = freshness.rules();
    this.freshness = freshness;
    this.threshold = threshold;
    this.publisher = publisher;
    this.payments = new PaymentWindows(WindowSums.PAYMENT_WINDOW_MILLIS, publisher::payments);
    this.attempts =
        new PaymentWindows(
            Times.MINUTE,
            (group, sums, isFinal) -> publisher.attempts(sums.asAttempts(group), isFinal));
  }

  void add(FeedUpdate update, long now) {
    runStart = update.sender.startWatermark();
    if (!begun) {
      payments.countFrom(runStart);
    }
    if (!attemptsBegun) {
      attempts.countFrom(runStart);
    }
    begun = true;
    attemptsBegun = update.sender.countsAttempts();
    update.minutes.forEach(minutes::add);
    changedMinutes.addAll(update.minutes.groups());
    payments.add(update.payments, update.storedPayments);
    attempts.add(update.attempts, update.storedAttempts);
    update.users.forEach((minute, userId, change) -> users(minute).change(userId, change));
    update.storedUsers.forEach((minute, userId, count) -> users(minute).store(userId, count));
    if (update.heardUntil != Times.NONE) {
      heardUntil.merge(update.sender.subtask(), update.heardUntil, Math::max);
      allHeard = heardUntil.size() == update.sender.subtasks();
    }
    if (allHeard) {
      users
          .headMap(Collections.min(heardUntil.values()) - Times.MINUTE, true)
          .forEach(
              (minute, counts) -> {
                if (isProvisional(minute, now)) {
                  counts.announce(publisher);
                }
              });
    }
  }

  void addFinal(List<MinuteMetrics> rows) {
    finalMinutes.addAll(rows);
  }

  void recalled(long minute, String userId) {
    if (minute + Times.MINUTE - 1 > lastClosedOrder) {
      users(minute).list(userId);
    }
  }

  /** Publishes the provisional figures that have changed. */
  void revise(long now) {
    if (!allHeard) {
      return;
    }
    for (Group group : changedMinutes) {
      if (isProvisional(group.minute(), now)) {
        publisher.minute(group, minutes.get(group), null);
      }
    }
    changedMinutes.clear();
    payments.revise(freshness.firstWindow(now));
    attempts.revise(freshness.firstWindow(now));
    users.forEach(
        (minute, counts) -> {
          if (isProvisional(minute, now)) {
            counts.revise(publisher);
          }
        });
  }

  /** Publishes as final every window whose rows have all gone to the tables. */
  void close(long lastOrderTime) {
    lastClosedOrder = Math.max(lastClosedOrder, lastOrderTime);
    long lastMinute = lastClosedOrder + 1 - Times.MINUTE;
    closeMinutes(lastMinute);
    long paymentsEnd = lastClosedOrder + 1 - rules.skewMillis();
    payments.close(paymentsEnd);
    if (attemptsBegun) {
      attempts.close(paymentsEnd);
    }
    Map<Long, UserMinute> closed = users.headMap(lastMinute, true);
    closed.forEach(
        (minute, counts) -> {
          if (wasOpenAt(minute, payments.countedFrom())) {
            counts.finish(publisher);
          }
        });
    closed.clear();
  }

  private void closeMinutes(long lastStart) {
    for (MinuteMetrics row : finalMinutes) {
      if (row.group().minute() <= lastStart) {
        publisher.minute(row);
        minutes.groups().remove(row.group());
      }
    }
    finalMinutes.removeIf(row -> row.group().minute() <= lastStart);
    // A group that is left had only orders that turned out to be repeats.
    for (Group group : minutes.startingBy(lastStart)) {
      publisher.minute(group, Sums.ZERO, 0L);
      minutes.groups().remove(group);
    }
    changedMinutes.retainAll(minutes.groups());
  }

  private boolean isProvisional(long minute, long now) {
    return minute >= freshness.firstWindow(now) && wasOpenAt(minute, runStart);
  }

  private boolean wasOpenAt(long minute, long watermark) {
    return watermark <= minute + rules.windowMillis() + rules.latenessMillis();
  }

  private UserMinute users(long minute) {
    return users.computeIfAbsent(minute, start -> new UserMinute(start, threshold));
  }

  void write(ByteWriter out) {
    out.writeOptional(payments.countedFrom());
    out.writeOptional(lastClosedOrder);
    payments.writeStored(out);
    out.writeAll(
        users.entrySet(),
        (minute, to) -> {
          to.writeSigned(minute.getKey());
          minute.getValue().write(to);
        });
  }

  void read(ByteReader in) {
    begun = true;
    payments.countFrom(in.readOptional());
    lastClosedOrder = in.readOptional();
    payments.readStored(in);
    for (int left = in.readSize(); left > 0; left--) {
      users(in.readSigned()).read(in);
    }
  }

  /** Returns the state of the attempts, which is none unless they are counted. */
  List<byte[]> attemptsState() {
    var out = new ByteWriter();
    out.writeOptional(attempts.countedFrom());
    attempts.writeStored(out);
    return attemptsBegun ? List.of(out.toByteArray()) : List.of();
  }

  void restoreAttempts(byte[] state) {
    var in = new ByteReader(state);
    attemptsBegun = true;
    attempts.countFrom(in.readOptional());
    attempts.readStored(in);
  }
}
