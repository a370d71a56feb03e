package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Precedence;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * Looks up updates in the tables before the job is planned, by ids, times and versions alone.
 *
 * <p>Nearly every deferred update loses to a stored row, and is dropped here without its hour being
 * judged. The lookup also finds the versions of one payment that lie far apart, so that the job
 * reads their hours and no others of the past.
 */
final class VersionLookup {

  private static final Expression RESTATED = Expressions.equal("restated", true);
  private static final Selection PAYMENT_IDS =
      VersionColumns.and(Selection.ALL, "order_id", "payment_id");
  private static final Selection PENDING_IDS =
      VersionColumns.and(
          Selection.ALL, "stream", "origin", "event_time", "order_id", "payment_id", "applied_by");
  private static final long END_OF_TIME = Instant.parse("2101-01-01T00:00:00Z").toEpochMilli();
  private static final long NOT_DEFERRED = -1;

  /** A quarter of the heap is filled with sought records, which take about 50 bytes each. */
  private static final long HEAP_BYTES_PER_RECORD = 200;

  private final Warehouse warehouse;
  private final long readyUntil;
  private final Rules rules;
  private final Precedence precedence;
  private final List<StoredFile> lateFiles;
  private final List<BitSet> superseded = new ArrayList<>();
  private final PerInput<LongAdder> supersededCounts = PerInput.of(input -> new LongAdder());
  private final TimeRanges distantVersions = new TimeRanges();

  /** A file's share of the records that are sought. */
  private record Source(long rows, Consumer<Round> read) {}

  VersionLookup(Warehouse warehouse, List<StoredFile> pending, long readyUntil) {
    this.readyUntil = readyUntil;
    this.warehouse = warehouse;
    this.rules = warehouse.settings().rules();
    this.precedence = new Precedence(rules);
    this.lateFiles = pending;
    pending.forEach(file -> superseded.add(new BitSet()));
  }

  /**
   * Looks up the pending records, and the stored payments from the end of the reconciled time on.
   *
   * @param again time whose payments are sought in the whole table, even if they have been before
   */
  void run(long reconciledUntil, TimeRanges again) {
    TypedTable<PaymentRow> payments = warehouse.payments().refresh();
    warehouse.orders().refresh();
    if (warehouse
            .lateRecords()
            .files(Expressions.and(RESTATED, Expressions.isNull("applied_by")))
            .isEmpty()
        && payments.files(RESTATED).isEmpty()) {
      return;
    }
    List<Source> sources = new ArrayList<>();
    for (int index = 0; index < lateFiles.size(); index++) {
      int number = index;
      sources.add(new Source(lateFiles.get(index).rows(), round -> round.addPending(number)));
    }
    TimeRanges hours = new TimeRanges().add(reconciledUntil, END_OF_TIME).addAll(again);
    for (StoredFile file :
        filesOf(payments, Expressions.or(RESTATED, Expressions.notNull("row_created_at")), hours)) {
      sources.add(new Source(file.rows(), round -> round.addStored(file, hours, again)));
    }
    long budget = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_RECORD;
    for (int start = 0, end = 0; start < sources.size(); start = end) {
      for (long rows = 0; end < sources.size() && rows < budget; end++) {
        rows += sources.get(end).rows();
      }
      new Round().run(sources.subList(start, end));
    }
  }

  SupersededUpdates superseded() {
    Map<String, BitSet> byFile = new HashMap<>();
    for (int index = 0; index < lateFiles.size(); index++) {
      if (!superseded.get(index).isEmpty()) {
        byFile.put(lateFiles.get(index).location(), superseded.get(index));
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

  /**
   * Returns whether the job, which reads a horizon around ready time, would miss one of two times.
   */
  private boolean areApart(long one, long other) {
    return Math.abs(one - other) > rules.horizonMillis()
        || (one < readyUntil) != (other < readyUntil);
  }

  private static List<StoredFile> filesOf(
      TypedTable<?> table, Expression filter, TimeRanges hours) {
    if (hours.isEmpty()) {
      return List.of();
    }
    var within =
        TypedTable.between(table.layout().timeColumn(), hours.span().start(), hours.span().end());
    return table.files(Expressions.and(filter, within)).stream()
        .map(file -> StoredFile.of(table, file))
        .filter(file -> file.overlaps(hours))
        .toList();
  }

  /** Files differ greatly in size, so each thread takes the next task, and not a fixed share. */
  private static void runAll(List<Runnable> tasks) {
    Queue<Runnable> waiting = new ConcurrentLinkedQueue<>(tasks);
    IntStream.range(0, Runtime.getRuntime().availableProcessors())
        .parallel()
        .forEach(
            thread -> {
              for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
                task.run();
              }
            });
  }

  /** As many records as fit in memory, and one pass over the stored rows that they may match. */
  private final class Round {
    private final SoughtRecords sought = new SoughtRecords();
    private final PaymentSearch search = new PaymentSearch();
    private final TypedTable<LateRow> late = warehouse.lateRecords();
    private final TypedTable<Verdict> orders = warehouse.orders();
    private final TypedTable<PaymentRow> payments = warehouse.payments();

    void run(List<Source> sources) {
      runAll(sources.stream().<Runnable>map(source -> () -> source.read().accept(this)).toList());
      TimeRanges hours = sought.orderHours();
      List<Runnable> scans = new ArrayList<>();
      for (StoredFile file : filesOf(orders, Expressions.alwaysTrue(), hours)) {
        Selection ids =
            Selection.between(hours.span().start(), hours.span().end())
                .only("order_id", "version_kind", "version_time");
        scans.add(() -> file.read(orders, ids, row -> compare(row.order())));
      }
      for (DataFile file : payments.files(search.filter())) {
        scans.add(() -> payments.read(file, PAYMENT_IDS, row -> compare(row.payment())));
      }
      runAll(scans);
    }

    void addPending(int file) {
      var numbers = new AtomicLong((long) file << Integer.SIZE);
      lateFiles
          .get(file)
          .read(
              late,
              PENDING_IDS,
              row -> {
                long number = numbers.getAndIncrement();
                Fact fact = row.late().fact();
                boolean deferred = row.late().origin() == LateRecord.Origin.UPDATE;
                if (row.appliedBy() == null
                    && fact instanceof Payment payment
                    && payment.paymentId() != null) {
                  sought.add(fact, deferred ? number : NOT_DEFERRED);
                  search.add(fact, PaymentSearch.earliestVersion(fact, rules));
                } else if (row.appliedBy() == null && fact instanceof Order && deferred) {
                  sought.add(fact, number);
                }
              });
    }

    void addStored(StoredFile file, TimeRanges hours, TimeRanges again) {
      file.read(
          payments,
          PAYMENT_IDS,
          row -> {
            Payment payment = row.payment();
            boolean versioned = payment.restated() || payment.version().createdAt() != Times.NONE;
            if (versioned && payment.paymentId() != null && hours.contains(payment.time())) {
              long since =
                  again.contains(payment.time())
                      ? Times.NONE
                      : PaymentSearch.earliestVersion(payment, rules);
              if (since == Times.NONE || areApart(since, payment.time())) {
                sought.add(payment, NOT_DEFERRED);
                search.add(payment, since);
              }
            }
          });
    }

    private void compare(Fact stored) {
      sought.find(
          stored,
          (fact, number) -> {
            // An order's place in the log was not read, so a tie of times is left to the job.
            boolean tie =
                fact instanceof Order && stored.version().changedAt() == fact.version().changedAt();
            boolean storedWins = !tie && precedence.compareVersions(stored, fact) < 0;
            if (storedWins && number != NOT_DEFERRED) {
              drop(fact, number);
            } else if (areApart(fact.time(), stored.time())
                && (storedWins
                    ? precedence.isRepeat(fact, stored)
                    : precedence.isRepeat(stored, fact))) {
              synchronized (distantVersions) {
                distantVersions.addHourOf(fact.time()).addHourOf(stored.time());
              }
            }
          });
    }

    private void drop(Fact update, long number) {
      BitSet rows = superseded.get((int) (number >> Integer.SIZE));
      synchronized (rows) {
        if (!rows.get((int) number)) {
          rows.set((int) number);
          supersededCounts.get(update.input()).increment();
        }
      }
    }
  }
}
