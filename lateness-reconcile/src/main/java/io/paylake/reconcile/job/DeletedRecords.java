package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.answer.Precedence;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Knows the records that {@code delete} keeps out of some hours. They go by identity, as repeats
 * do, since another version or a mended time zone may give the same record another time.
 */
final class DeletedRecords {
  private static final Selection COLUMNS =
      VersionColumns.and(
          Selection.ALL, "stream", "reason", "field", "event_time", "order_id", "payment_id");

  private final Rules rules;
  private final Precedence precedence;
  private final Map<String, List<Tombstone>> byOrderId = new HashMap<>();

  private record Tombstone(Fact deleted, boolean idIsShared) {}

  DeletedRecords(Plan plan, TimeRanges hours) {
    this.rules = plan.rules();
    this.precedence = new Precedence(rules);
    long reach = rules.horizonMillis() + rules.windowMillis() + Times.HOUR;
    for (StoredFile file : hours.isEmpty() ? List.<StoredFile>of() : plan.tombstones().files()) {
      file.read(
          plan.tombstones().table(),
          COLUMNS,
          row -> {
            Fact deleted = row.reject().conflict();
            if (deleted != null
                && row.reject().reason().equals(Reject.DELETED)
                && (deleted.restated()
                    || hours.overlaps(deleted.time() - reach, deleted.time() + reach))) {
              byOrderId
                  .computeIfAbsent(deleted.orderId(), id -> new ArrayList<>(2))
                  .add(new Tombstone(deleted, row.reject().field() != null));
            }
          });
    }
  }

  boolean isEmpty() {
    return byOrderId.isEmpty();
  }

  boolean contains(Fact fact) {
    return byOrderId.getOrDefault(fact.orderId(), List.of()).stream()
        .anyMatch(tombstone -> keepsOut(tombstone, fact));
  }

  private boolean keepsOut(Tombstone tombstone, Fact fact) {
    Fact deleted = tombstone.deleted();
    long distance = fact.time() - deleted.time();
    boolean sameInSomeZone =
        Times.secondInAnyZone(fact.time()) == Times.secondInAnyZone(deleted.time());
    if (deleted instanceof Payment) {
      return fact instanceof Payment
          && fact.failed() == deleted.failed()
          && Objects.equals(fact.secondaryId(), deleted.secondaryId())
          && (fact.secondaryId() != null || sameInSomeZone)
          && precedence.isRepeat(fact, deleted);
    }
    if (fact instanceof Order) {
      return precedence.isRepeat(fact, deleted) && (sameInSomeZone || !tombstone.idIsShared());
    }
    // A payment outside these bounds may be that of another order with this id.
    return tombstone.idIsShared()
        ? distance >= -rules.skewMillis() && distance <= rules.windowMillis()
        : distance >= rules.windowMillis() - rules.horizonMillis()
            && distance <= rules.horizonMillis() - rules.skewMillis();
  }
}
