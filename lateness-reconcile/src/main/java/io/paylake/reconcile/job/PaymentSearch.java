package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TypedTable;
import java.util.Comparator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/** Where the other versions of some payments can lie. Several threads may add payments. */
final class PaymentSearch {

  private final Comparator<CharSequence> ids = Comparators.charSequences();
  private long since = Long.MAX_VALUE;
  private @Nullable String leastId;
  private @Nullable String greatestId;
  private boolean anyRestated;

  /** Returns the earliest time that a version of a payment can have. */
  static long earliestVersion(Fact payment, Rules rules) {
    long createdAt = payment.version().createdAt();
    return createdAt == Times.NONE
        ? Times.NONE
        : Math.min(createdAt, payment.time()) - rules.skewMillis();
  }

  synchronized void add(Fact payment, long from) {
    since = Math.min(since, from);
    anyRestated |= payment.restated();
    String id = payment.orderId();
    leastId = leastId == null || ids.compare(id, leastId) < 0 ? id : leastId;
    greatestId = greatestId == null || ids.compare(id, greatestId) > 0 ? id : greatestId;
  }

  /** Returns a filter on {@code payments}. Where ids count upwards, it leaves out older files. */
  synchronized Expression filter() {
    if (leastId == null || greatestId == null) {
      return Expressions.alwaysFalse();
    }
    return Expressions.and(
        TypedTable.between("pay_time", since, Long.MAX_VALUE),
        Expressions.greaterThanOrEqual("order_id", leastId),
        Expressions.lessThanOrEqual("order_id", greatestId),
        anyRestated ? Expressions.alwaysTrue() : Expressions.equal("restated", true));
  }
}
