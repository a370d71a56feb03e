package io.paylake.reconcile.repair;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.expressions.Expressions;

/**
 * Keeps deleted orders out when the mapping gives them other ids. An order of the source is the
 * deleted one if it has that time, and one of the two ids is part of the other, as when a shop's
 * name is added or a prefix is cut.
 */
final class RenamedTombstones {
  private static final Pattern BETWEEN_PARTS = Pattern.compile("[^\\p{L}\\p{N}]+");

  private final long margin;
  private final Map<Long, List<Reject>> bySecond = new HashMap<>();
  private final Set<Reject> followed = new HashSet<>();
  private final Set<Reject> renamed = new HashSet<>();

  /** Takes how far an order may have moved in time. */
  RenamedTombstones(TypedTable<RejectRow> rejects, HourRange range, long margin) {
    this.margin = margin;
    rejects.scan(
        Expressions.and(Expressions.equal("reason", Reject.DELETED), range.filter("event_time")),
        Selection.ALL,
        row -> {
          if (row.reject().reason().equals(Reject.DELETED)
              && row.reject().conflict() instanceof Order order
              && range.contains(order.time())) {
            bySecond
                .computeIfAbsent(Times.secondInAnyZone(order.time()), second -> new ArrayList<>())
                .add(row.reject());
          }
        });
  }

  void follow(Fact reread) {
    for (Reject tombstone :
        bySecond.getOrDefault(Times.secondInAnyZone(reread.time()), List.of())) {
      Fact deleted = requireNonNull(tombstone.conflict());
      if (Math.abs(deleted.time() - reread.time()) < margin + Times.SECOND
          && (isPart(deleted, reread) || isPart(reread, deleted))) {
        followed.add(tombstone);
        var identity =
            new Order(
                reread.orderId(),
                null,
                Money.ABSENT,
                null,
                Dimensions.NONE,
                reread.time(),
                Version.EVENT);
        renamed.add(Reject.deleted(identity, tombstone.field() != null));
      }
    }
  }

  private static boolean isPart(Fact part, Fact whole) {
    return whole.orderId().contains(part.orderId())
        && List.of(BETWEEN_PARTS.split(whole.orderId(), -1))
            .containsAll(List.of(BETWEEN_PARTS.split(part.orderId(), -1)));
  }

  /** Stages the new tombstones, and names what could not be followed. */
  void stage(BatchRun run, TypedTable<RejectRow> rejects, StagedChanges staged) {
    staged.add(
        rejects,
        rejects.write(
            renamed.stream()
                .map(tombstone -> new RejectRow(tombstone, run.startedAt(), run.id(), null))
                .toList()));
    long lost =
        bySecond.values().stream().flatMap(List::stream).distinct().count() - followed.size();
    if (lost > 0) {
      run.listener()
          .onNotice()
          .accept(
              "warning: %,d deleted orders are not recognised under the new ids. If the source still has them, they are stored again, so run their delete again."
                  .formatted(lost));
    }
  }
}
