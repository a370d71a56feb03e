package io.paylake.feed;

import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.feed.publish.FeedPublisher;
import io.paylake.feed.publish.FeedPublisher.AlertStatus;
import io.paylake.feed.publish.Sums;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.table.Selection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a reconciled hour as the tables hold it now. The tables as they were before the run
 * tell which alerts to revise, and which figures are gone or below the threshold.
 */
record HourCorrection(
    Warehouse warehouse, String runId, long hour, int threshold, FeedPublisher publisher) {

  /** Publishes the hour. If the run has not changed it, its records are read only once. */
  void publish(boolean changed) {
    publishOrders(changed);
    publishMinutes(changed);
    publishPayments(changed);
    publishAttempts();
  }

  private void publishOrders(boolean changed) {
    Map<String, Verdict> unpaidBefore = new HashMap<>();
    if (changed) {
      readBefore(
          warehouse.orders(),
          verdict -> {
            if (!verdict.paidInTime()) {
              unpaidBefore.put(verdict.order().orderId(), verdict);
            }
          });
    }
    Map<Long, UserMinute> users = new TreeMap<>();
    listUsers(unpaidBefore.values(), users);
    var changes = new UserChanges();
    readNow(
        warehouse.orders(),
        verdict -> {
          changes.add(verdict, 1);
          if (unpaidBefore.remove(verdict.order().orderId()) != null && verdict.paidInTime()) {
            publisher.alert(verdict, AlertStatus.PAID);
          }
        });
    unpaidBefore.values().forEach(verdict -> publisher.alert(verdict, AlertStatus.WITHDRAWN));
    changes.forEach((minute, userId, count) -> minute(users, minute).store(userId, count));
    users.values().forEach(minute -> minute.finish(publisher));
  }

  private void listUsers(Iterable<Verdict> unpaid, Map<Long, UserMinute> users) {
    var changes = new UserChanges();
    unpaid.forEach(verdict -> changes.add(verdict, 1));
    Map<Map.Entry<Long, String>, Integer> counts = new HashMap<>();
    changes.forEach(
        (minute, userId, count) -> {
          if (counts.merge(Map.entry(minute, userId), count, Integer::sum) == threshold) {
            minute(users, minute).list(userId);
          }
        });
  }

  private UserMinute minute(Map<Long, UserMinute> users, long minute) {
    return users.computeIfAbsent(minute, start -> new UserMinute(start, threshold));
  }

  private void publishMinutes(boolean changed) {
    Set<Group> gone = new HashSet<>();
    if (changed) {
      readBefore(warehouse.metrics(), row -> gone.add(row.group()));
    }
    readNow(
        warehouse.metrics(),
        row -> {
          gone.remove(row.group());
          publisher.minute(row);
        });
    gone.forEach(group -> publisher.minute(group, Sums.ZERO, 0L));
  }

  private void publishPayments(boolean changed) {
    var totals = new WindowSums();
    if (changed) {
      readBefore(
          warehouse.payments(), row -> totals.add(WindowSums.groupOf(row.payment()), Sums.ZERO));
    }
    readNow(warehouse.payments(), row -> totals.add(row.payment()));
    totals.forEach((group, sums) -> publisher.payments(group, sums, true));
  }

  /**
   * A correction's counts do not say whether failed attempts have changed, so both states are read.
   */
  private void publishAttempts() {
    Set<Group> gone = new HashSet<>();
    readBefore(warehouse.attemptMetrics(), row -> gone.add(row.group()));
    readNow(
        warehouse.attemptMetrics(),
        row -> {
          gone.remove(row.group());
          publisher.attempts(row, true);
        });
    gone.forEach(group -> publisher.attempts(Sums.ZERO.asAttempts(group), true));
  }

  private <T> void readNow(TypedTable<T> table, Consumer<T> rows) {
    read(table, table.iceberg().currentSnapshot(), rows);
  }

  /** Reads nothing if the run left the table alone, or if that snapshot has expired. */
  private <T> void readBefore(TypedTable<T> table, Consumer<T> rows) {
    Snapshot first = null;
    for (Snapshot snapshot : table.iceberg().snapshots()) {
      if (runId.equals(snapshot.summary().get(RunId.SUMMARY))
          && (first == null || snapshot.sequenceNumber() < first.sequenceNumber())) {
        first = snapshot;
      }
    }
    if (first != null && first.parentId() != null) {
      read(table, table.iceberg().snapshot(first.parentId()), rows);
    }
  }

  private <T> void read(TypedTable<T> table, @Nullable Snapshot snapshot, Consumer<T> rows) {
    long end = hour + Times.HOUR;
    var inHour = TypedTable.between(table.layout().timeColumn(), hour, end);
    for (DataFile file : table.files(snapshot, inHour)) {
      table.read(file, Selection.between(hour, end), rows);
    }
  }
}
