package io.paylake.feed.publish;

import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import org.jspecify.annotations.Nullable;

/** What the feed can say. Each call replaces the last value of one key. */
public interface FeedPublisher {
  /** What has become of an order that missed its deadline. */
  enum AlertStatus {
    UNPAID,
    PAID,
    /** Reconcile found that the order repeats an earlier one. */
    WITHDRAWN
  }

  void alert(Verdict verdict, AlertStatus status);

  void user(long minute, String userId, long unpaidOrders, boolean isFinal);

  /** Publishes a minute's figures, which are final once its paying users are counted. */
  void minute(Group group, Sums sums, @Nullable Long payingUsers);

  default void minute(MinuteMetrics row) {
    var sums = new Sums(row.orders(), row.paidOrders(), row.amount(), row.paidAmount());
    minute(row.group(), sums, row.payingUsers());
  }

  /** Publishes the totals of the five minutes that start at the group's minute. */
  void payments(Group group, Sums sums, boolean isFinal);

  void attempts(AttemptMetrics row, boolean isFinal);
}
