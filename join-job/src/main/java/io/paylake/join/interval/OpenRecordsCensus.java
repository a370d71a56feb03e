package io.paylake.join.interval;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.stream.OpenFigures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges the open records as if nothing more arrived, and counts them. It runs before each
 * checkpoint, so above a budget it takes only every second, fourth or further shard, and scales up.
 */
final class OpenRecordsCensus implements OrderMatcher.Listener<OpenRecordsCensus.Open> {
  static final long MOST_RECORDS = 200_000;

  private final OpenFigures.Counter orders = new OpenFigures.Counter();
  private final OpenFigures.Counter attempts = new OpenFigures.Counter();
  private final int weight;

  record Open(Fact fact) implements OrderMatcher.Item {}

  private OpenRecordsCensus(int weight) {
    this.weight = weight;
  }

  /** Takes a subtask's shards, and the number of records in them. */
  static OpenFigures of(Collection<ShardState> shards, long records, Rules rules) throws Exception {
    int weight = 1;
    while (records > weight * MOST_RECORDS && 2 * weight <= shards.size()) {
      weight *= 2;
    }
    var census = new OpenRecordsCensus(weight);
    var matcher = new OrderMatcher<Open>(rules, Comparator.comparingInt(unused -> 0));
    for (ShardState shard : shards) {
      if (shard.number() % weight == 0) {
        List<Open> open = new ArrayList<>();
        shard.forEachRecord(packed -> open.add(new Open(packed.fact())));
        matcher.match(open, census);
      }
    }
    return new OpenFigures(census.orders.rows(), census.attempts.rows(), weight > 1, List.of());
  }

  @Override
  public void onRepeat(Open record, OrderMatcher.Repeat kind) {}

  @Override
  public void onOrder(Open record, Verdict verdict) {
    orders.add(Group.of(verdict.order()), weight, verdict.paidInTime() ? weight : 0);
  }

  @Override
  public void onPayment(Open record, @Nullable Order countsFor) {
    var attempt = (Payment) record.fact();
    if (countsFor != null || !Rules.mayBeStoredAlready(attempt)) {
      attempts.add(Group.of(attempt), weight, attempt.failed() ? 0 : weight);
    }
  }
}
