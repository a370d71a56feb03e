package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.answer.Precedence;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.Projection;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import java.io.Writer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.mutable.MutableLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * Reads the pending records before the job is planned, and looks up the updates among them by ids,
 * times and versions alone.
 *
 * <p>Nearly every deferred update loses to a stored row, and is dropped here without its hour being
 * judged. The lookup also finds the versions of one payment that lie far apart, so that the job
 * reads their hours and no others of the past.
 */
final class VersionLookup {
  private static final Expression RESTATED = Expressions.equal("restated", true);
  private static final Selection TIMES =
      Selection.ALL.only("stream", "origin", "event_time", "applied_by");
  private static final Selection IDS =
      VersionColumns.and(
          Selection.ALL, "stream", "origin", "event_time", "order_id", "payment_id", "applied_by");

  /** How much of the heap the records of one round may fill. */
  private static final double HEAP_SHARE = 0.4;

  private final Warehouse warehouse;
  private final Rules rules;
  private final PinnedSnapshots snapshots;
  private final long readyUntil;
  private final TimeRanges held;
  private final PinnedTable<LateRow> late;
  private final PendingLateRecords pending;
  private final PerInput<LongAdder> supersededCounts = PerInput.of(input -> new LongAdder());
  private final TimeRanges distantVersions = new TimeRanges();

  /**
   * The locations of the files that may hold a payment. The stream keeps the updates of orders
   * apart.
   */
  private Set<String> withPayments = Set.of();

  private final Set<StoredFile> withLateOrders = ConcurrentHashMap.newKeySet();

  /**
   * For each file, its deferred updates until they have been looked up, and then those that lost.
   */
  private final List<BitSet> superseded;

  VersionLookup(
      Warehouse warehouse,
      PinnedSnapshots snapshots,
      PinnedTable<LateRow> late,
      long readyUntil,
      TimeRanges held) {
    this.held = held;
    this.snapshots = snapshots;
    this.warehouse = warehouse;
    this.rules = warehouse.settings().rules();
    this.readyUntil = readyUntil;
    this.late = late;
    this.pending = new PendingLateRecords(late, readyUntil, held, ReadMargins.of(rules));
    this.superseded = Stream.generate(BitSet::new).limit(late.files().size()).toList();
  }

  /**
   * Looks up the pending records, and the stored payments from the end of the reconciled time on.
   *
   * @param again time whose payments are sought in the whole table, even if they have been before
   */
  void run(long reconciledUntil, TimeRanges again) {
    boolean anyNew = reconciledUntil < readyUntil || !late.files().isEmpty() || !again.isEmpty();
    boolean seeks = readyUntil != Times.NONE && anyNew && anyRestated();
    Queue<Consumer<Round.Reader>> files = new ConcurrentLinkedQueue<>();
    IntStream.range(0, late.files().size())
        .forEach(file -> files.add(reader -> reader.readPending(file, seeks)));
    if (seeks) {
      withPayments =
          snapshots
              .files(late.table(), Expressions.equal("stream", Input.PAYMENTS.label()))
              .stream()
              .map(DataFile::location)
              .collect(Collectors.toSet());
      TimeRanges hours =
          new TimeRanges().add(reconciledUntil, TimeRanges.END_OF_TIME).addAll(again);
      for (TypedTable<PaymentRow> table : warehouse.attemptTables()) {
        StoredFile.within(
                table, hours, Expressions.or(RESTATED, Expressions.notNull("row_created_at")))
            .forEach(file -> files.add(reader -> reader.readStored(table, file, hours, again)));
      }
    }
    while (!files.isEmpty()) {
      new Round().run(files);
    }
  }

  private static double budget() {
    return HEAP_SHARE * Runtime.getRuntime().maxMemory();
  }

  private boolean anyRestated() {
    warehouse.orders().refresh();
    warehouse.attemptTables().forEach(TypedTable::refresh);
    return warehouse.attemptTables().stream().anyMatch(table -> !table.files(RESTATED).isEmpty())
        || !snapshots
            .files(late.table(), Expressions.and(RESTATED, Expressions.isNull("applied_by")))
            .isEmpty();
  }

  /** Returns the pending records, apart from the superseded updates. */
  PendingLateRecords pending() {
    return pending;
  }

  SupersededUpdates superseded() {
    Map<String, BitSet> byFile = new HashMap<>();
    for (int index = 0; index < superseded.size(); index++) {
      if (!superseded.get(index).isEmpty()) {
        byFile.put(late.files().get(index).location(), superseded.get(index));
      }
    }
    return new SupersededUpdates(byFile);
  }

  long supersededCount(Input input) {
    return supersededCounts.get(input).sum();
  }

  /** Returns the hours with a payment that has another version far away. */
  TimeRanges distantVersions() {
    return distantVersions;
  }

  /** As many records as fit in memory, and one pass over the stored rows that they may match. */
  private final class Round {
    private final SoughtOrders orders = new SoughtOrders(new Precedence(rules));
    private final SoughtPayments payments = new SoughtPayments(rules, readyUntil);

    void run(Queue<Consumer<Reader>> files) {
      Workers.onEachCore(() -> new Reader().take(files));
      orders.lookUpIn(warehouse.orders());
      warehouse.attemptTables().forEach(table -> payments.lookUpIn(table, distantVersions));
      // A late order is not stored yet, and each of its updates would have a file rewritten.
      if (orders.bytes() > 0 && orders.bytes() < budget() / 2) {
        orders.lookUpIn(late, List.copyOf(withLateOrders));
      }
      orders.forEach((row, time) -> keep(Input.ORDERS, row, time));
      payments.forEachSurvivor((row, time) -> keep(Input.PAYMENTS, row, time));
    }

    private void keep(Input input, PendingRow row, long time) {
      superseded.get(row.file()).clear(row.row());
      supersededCounts.get(input).decrement();
      pending.add(row.file(), input, time, true);
    }

    /** One thread's share of the reading. */
    private final class Reader {
      private final SoughtOrders.Writer updates = orders.new Writer();
      private final PendingLateRecords others =
          new PendingLateRecords(late, readyUntil, held, ReadMargins.of(rules));
      private final PerInput<MutableLong> sought = PerInput.of(input -> new MutableLong());
      private int rowsRead;
      private boolean hasLateOrder;

      void take(Queue<Consumer<Reader>> files) {
        try (updates) {
          Consumer<Reader> file;
          while (orders.bytes() + payments.bytes() < budget() && (file = files.poll()) != null) {
            file.accept(this);
          }
        }
        pending.addAll(others);
        for (Input input : Input.values()) {
          supersededCounts.get(input).add(sought.get(input).longValue());
        }
      }

      void readPending(int file, boolean seeks) {
        rowsRead = 0;
        StoredFile stored = late.files().get(file);
        Consumer<LateRow> rows =
            row -> {
              var place = new PendingRow(file, rowsRead++);
              if (row.appliedBy() == null) {
                add(row.late(), place, seeks);
              }
            };
        hasLateOrder = false;
        if (seeks && !withPayments.contains(stored.location())) {
          late.table()
              .read(
                  stored.location(),
                  stored.bytes(),
                  Projection.LATE_ORDER_KEY,
                  Selection.ALL,
                  rows);
        } else {
          stored.read(late.table(), seeks ? IDS : TIMES, rows);
        }
        if (hasLateOrder) {
          withLateOrders.add(stored);
        }
      }

      private void add(LateRecord record, PendingRow row, boolean seeks) {
        Fact fact = record.fact();
        boolean deferred = record.origin() == LateRecord.Origin.UPDATE;
        hasLateOrder |= fact instanceof Order && !deferred;
        boolean mayLose = seeks && deferred;
        if (fact instanceof Order order && mayLose && SoughtOrders.takes(order)) {
          updates.add(order, row);
        } else if (fact instanceof Payment payment && seeks && payment.paymentId() != null) {
          payments.addPending(payment, deferred ? row : null);
        } else {
          mayLose = false;
        }
        if (mayLose) {
          superseded.get(row.file()).set(row.row());
          sought.get(fact.input()).increment();
        } else {
          others.add(row.file(), fact.input(), fact.time(), deferred);
        }
      }

      void readStored(
          TypedTable<PaymentRow> table, StoredFile file, TimeRanges hours, TimeRanges again) {
        file.read(
            table,
            SoughtPayments.IDS,
            row -> {
              Payment payment = row.payment();
              if (hours.contains(payment.time())) {
                payments.addStored(payment, again.contains(payment.time()));
              }
            });
      }
    }
  }
}
