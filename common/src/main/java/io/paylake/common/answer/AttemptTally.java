package io.paylake.common.answer;

import io.paylake.common.Money;
import io.paylake.common.Payment;
import io.paylake.common.answer.MinuteMetrics.Group;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds payments and failed attempts up to {@link AttemptMetrics}. The work may be split in any way.
 */
public final class AttemptTally {
  private final Map<Group, GroupSums> groups = new HashMap<>();

  private static final class GroupSums {
    long succeeded;
    long failed;
    BigDecimal succeededAmount = Money.ZERO;
    BigDecimal failedAmount = Money.ZERO;
  }

  public void add(Payment attempt) {
    GroupSums sums = sums(Group.of(attempt));
    if (attempt.failed()) {
      sums.failed++;
      sums.failedAmount = Money.add(sums.failedAmount, attempt.amount());
    } else {
      sums.succeeded++;
      sums.succeededAmount = Money.add(sums.succeededAmount, attempt.amount());
    }
  }

  /** Adds what another tally has counted. */
  public void add(AttemptMetrics row) {
    GroupSums sums = sums(row.group());
    sums.succeeded += row.succeeded();
    sums.failed += row.failed();
    sums.succeededAmount = sums.succeededAmount.add(row.succeededAmount());
    sums.failedAmount = sums.failedAmount.add(row.failedAmount());
  }

  /** Returns the rows, in no particular order, and starts anew. */
  public List<AttemptMetrics> take() {
    List<AttemptMetrics> rows = new ArrayList<>(groups.size());
    groups.forEach(
        (group, sums) ->
            rows.add(
                new AttemptMetrics(
                    group, sums.succeeded, sums.failed, sums.succeededAmount, sums.failedAmount)));
    groups.clear();
    return rows;
  }

  private GroupSums sums(Group group) {
    return groups.computeIfAbsent(group, unused -> new GroupSums());
  }
}
