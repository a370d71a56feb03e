package io.paylake.warehouse.views;

import io.paylake.common.Fact;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.IdSample;
import io.paylake.common.answer.JoinKeyFault;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.Selection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/** Looks for a {@link JoinKeyFault} in the newest day of a warehouse, pending records included. */
public final class UnmatchedPayments {

  private UnmatchedPayments() {}

  /** Describes the fault. While orders are being paid, it reads one small file and no more. */
  public static Optional<String> in(Warehouse warehouse) {
    TypedTable<MinuteMetrics> metrics = warehouse.metrics().refresh();
    List<DataFile> files = newestFirst(metrics);
    if (files.isEmpty()) {
      return Optional.empty();
    }
    long from = metrics.lastTime(files.get(0)) - Times.DAY;
    for (DataFile file : files) {
      var paid = new AtomicBoolean();
      if (metrics.lastTime(file) >= from) {
        metrics.read(
            file,
            Selection.between(from, Long.MAX_VALUE),
            row -> paid.compareAndSet(false, row.paidOrders() > 0));
      }
      if (paid.get()) {
        return Optional.empty();
      }
    }
    return among(sampleSince(from, warehouse), warehouse, "payments.fields.order");
  }

  /**
   * Describes a fault among some records, unless their payments are of older orders that are
   * stored.
   */
  public static Optional<String> among(List<Fact> facts, Warehouse warehouse, String paymentKey) {
    return JoinKeyFault.among(facts, warehouse.settings().rules(), paymentKey)
        .filter(fault -> !payStoredOrder(facts, warehouse));
  }

  private static boolean payStoredOrder(List<Fact> facts, Warehouse warehouse) {
    Set<String> named =
        facts.stream()
            .filter(Payment.class::isInstance)
            .map(Fact::orderId)
            .collect(Collectors.toSet());
    TypedTable<Verdict> orders = warehouse.orders().refresh();
    var found = new AtomicBoolean();
    for (DataFile file : newestFirst(orders)) {
      if (!found.get()) {
        orders.read(
            file,
            Selection.ALL.only("order_id"),
            row -> found.compareAndSet(false, named.contains(row.order().orderId())));
      }
    }
    return found.get();
  }

  private static List<DataFile> newestFirst(TypedTable<?> table) {
    return table.files(Expressions.alwaysTrue()).stream()
        .sorted(Comparator.comparingLong(table::lastTime).reversed())
        .toList();
  }

  private static List<Fact> sampleSince(long from, Warehouse warehouse) {
    var sample = new IdSample<Fact>();
    Consumer<Fact> add = fact -> sample.add(fact.orderId(), fact);
    var ids = Selection.between(from, Long.MAX_VALUE).only("order_id");

    warehouse
        .payments()
        .refresh()
        .scan(
            TypedTable.between("pay_time", from, Long.MAX_VALUE),
            ids,
            row -> add.accept(row.payment()));
    warehouse
        .lateRecords()
        .refresh()
        .scan(
            Expressions.and(
                Expressions.isNull("applied_by"),
                TypedTable.between("event_time", from, Long.MAX_VALUE)),
            Selection.ALL.only("stream", "origin", "event_time", "order_id"),
            row -> add.accept(row.late().fact()));
    if (sample.groups().stream().flatMap(List::stream).anyMatch(Payment.class::isInstance)) {
      warehouse
          .orders()
          .refresh()
          .scan(
              TypedTable.between("order_time", from, Long.MAX_VALUE),
              ids,
              row -> add.accept(row.order()));
    }
    return sample.groups().stream().flatMap(List::stream).toList();
  }
}
