package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Works out one run's plan. Its cost follows the new hours and the pending records alone. */
final class Planner {
  /** Past this, Iceberg's recursive expressions get slow, and the whole span is asked for. */
  private static final int MOST_RANGES_IN_A_FILTER = 32;

  /** In a longer range, the hours that are known to be empty are left out. */
  private static final long LONGEST_WHOLE_RANGE = 7 * Times.DAY;

  private final Warehouse warehouse;
  private final TimeRanges held;
  private final ReadMargins margins;
  private final long readyUntil;
  private final long reconciledUntil;
  private final PinnedSnapshots snapshots;
  private final PinnedTable<LateRow> pending;

  /**
   * Pins the late records.
   *
   * @param held the hours that must be left alone
   * @param cursor the end of the hours that earlier runs took, or {@link Times#NONE}
   */
  Planner(
      Warehouse warehouse, StagedChanges staged, long readyUntil, TimeRanges held, long cursor) {
    this.held = held;
    this.snapshots = new PinnedSnapshots(staged);
    this.warehouse = warehouse;
    this.margins = ReadMargins.of(warehouse.settings().rules());
    this.readyUntil = readyUntil;
    this.reconciledUntil = Math.min(readyUntil, cursor == Times.NONE ? firstHour() : cursor);
    this.pending = snapshots.pin(warehouse.lateRecords(), Expressions.isNull("applied_by"));
  }

  PinnedSnapshots snapshots() {
    return snapshots;
  }

  PinnedTable<LateRow> pending() {
    return pending;
  }

  /**
   * Looks up the pending updates, and the payments that are stored past the cursor or in a forced
   * range.
   */
  VersionLookup lookUp(TimeRanges forced) {
    var lookup = new VersionLookup(warehouse, snapshots, pending, readyUntil, held);
    lookup.run(reconciledUntil, forced);
    return lookup;
  }

  /** Returns the ready hours that no run has taken. */
  TimeRanges newHours() {
    return worthJudging(new TimeRanges().add(reconciledUntil, readyUntil));
  }

  /** Returns the ready hours among some, from the first that is sealed or holds a row. */
  TimeRanges readyHours(TimeRanges wanted) {
    var ready = new TimeRanges();
    long first = wanted.isEmpty() ? readyUntil : firstHour();
    wanted
        .ranges()
        .forEach(
            range -> ready.add(Math.max(range.start(), first), Math.min(range.end(), readyUntil)));
    return worthJudging(ready);
  }

  /** Returns the ready hours that have to be judged, given those that are asked for. */
  TimeRanges required(TimeRanges asked, VersionLookup lookup) {
    var required = new TimeRanges().addAll(asked);
    lookup
        .distantVersions()
        .ranges()
        .forEach(hours -> addReady(required, margins.readersOf(Input.PAYMENTS, hours)));
    lookup
        .pending()
        .forEachRange((input, records) -> addReady(required, margins.readersOf(input, records)));
    if (readyUntil == Times.NONE) {
      return required;
    }
    // Payments past the cursor may be repeats that are still stored. Whatever reads them therefore
    // needs their predecessors, as a new hour does.
    long unsettled = Times.hourOf(reconciledUntil - margins.after());
    if (reconciledUntil < readyUntil
        || toRead(required, lookup).overlaps(unsettled, Long.MAX_VALUE)) {
      required.addAll(worthJudging(new TimeRanges().add(unsettled, readyUntil)));
    }
    return required.without(held);
  }

  /** Pins the other tables, and plans the judging of hours of which there is at least one. */
  Plan plan(Plan.Run run, TimeRanges required, VersionLookup lookup, BatchOptions options) {
    Sizing sizing = options.sizing();
    TimeRanges read = toRead(required, lookup);
    var withMargins = new TimeRanges();
    read.ranges().stream()
        .map(range -> margins.readFor(Input.PAYMENTS, range))
        .forEach(range -> withMargins.add(range.start(), range.end()));
    var orders = pin(warehouse.orders(), read);
    var payments = pin(warehouse.payments(), withMargins);
    var failedPayments = pin(warehouse.failedPayments(), withMargins);
    var conflicts = snapshots.pin(warehouse.rejects(), filter("event_time", withMargins));

    Map<Long, Long> rowsByHour = new HashMap<>();
    lookup.pending().addRowsTo(rowsByHour);
    Stream.of(orders, payments, failedPayments)
        .flatMap(table -> table.files().stream())
        .forEach(file -> spread(file, rowsByHour));
    var others = new TimeRanges();
    read.hours().filter(hour -> !required.contains(hour)).forEach(others::addHourOf);
    var assignment = new HourAssignment();
    assignment.add(required, rowsByHour, sizing);
    assignment.add(others, rowsByHour, sizing);
    int matchTasks =
        sizing.matchTasksFor(read.hours().map(h -> rowsByHour.getOrDefault(h, 0L)).sum());
    return new Plan(
        run,
        warehouse.settings().rules(),
        readyUntil,
        held,
        required,
        assignment,
        matchTasks,
        sizing,
        orders,
        payments,
        failedPayments,
        pin(warehouse.metrics(), read),
        pin(warehouse.attemptMetrics(), read),
        lookup.pending().files(),
        lookup.superseded(),
        conflicts,
        tombstones(withMargins),
        exportedOnly(options.config()));
  }

  /**
   * A deleted record keeps out its like within the horizon, and a deleted version of a payment at
   * any distance.
   */
  private PinnedTable<RejectRow> tombstones(TimeRanges read) {
    var near =
        TypedTable.between(
            "event_time",
            read.span().start() - margins.horizon(),
            read.span().end() + margins.horizon());
    return snapshots.pin(
        warehouse.rejects(),
        Expressions.and(
            Expressions.equal("reason", Reject.DELETED),
            Expressions.or(near, Expressions.equal("restated", true))));
  }

  /** Format 1 had one block, which is taken to be the first. Plain messages look like its rows. */
  private static Set<Input> exportedOnly(Config config) {
    Set<Input> inputs = EnumSet.allOf(Input.class);
    for (BlockConfig block : config.blocks()) {
      boolean versions = block.mapping().hasVersions();
      if ((block.mapping().formatIsOfMessages() && !versions) || (block.index() == 0 && versions)) {
        inputs.remove(block.input());
      }
    }
    return inputs;
  }

  /**
   * Returns the required hours, all that may precede their rows, and all that a pending row may
   * evict.
   */
  private TimeRanges toRead(TimeRanges required, VersionLookup lookup) {
    var read = new TimeRanges().addAll(lookup.distantVersions());
    for (Range range : required.ranges()) {
      // A payment's version may evict an earlier one, whose order is up to a window earlier still.
      read.add(
          range.start() - margins.before() - margins.horizon() - margins.after(),
          range.end() + margins.after());
    }
    lookup
        .pending()
        .forEachRange(
            (input, records) -> {
              long end = records.end() + margins.horizon() + margins.before();
              read.add(records.start(), Math.min(end, readyUntil + margins.after()));
            });
    return read;
  }

  /**
   * One record with a stray time must not make a run's cost follow the years between it and the
   * others.
   */
  private TimeRanges worthJudging(TimeRanges hours) {
    var worth = new TimeRanges();
    for (Range range : hours.ranges()) {
      var whole = new TimeRanges().add(range.start(), range.end());
      worth.addAll(
          range.end() - range.start() > LONGEST_WHOLE_RANGE
              ? whole.within(knownHours(range))
              : whole);
    }
    return worth.without(held);
  }

  /**
   * Returns at least the hours of a range that have a seal of their own, or that a file of facts
   * reaches into.
   */
  private TimeRanges knownHours(Range range) {
    var known = new TimeRanges();
    warehouse
        .seals()
        .scan(
            TypedTable.between("hour", range.start(), range.end()),
            Selection.between(range.start(), range.end()).only("hour"),
            seal -> known.addHourOf(seal.hour()));
    for (TypedTable<?> table :
        Stream.of(TableName.values()).filter(TableName::isFact).map(warehouse::table).toList()) {
      snapshots
          .files(table, TypedTable.between(table.layout().timeColumn(), range.start(), range.end()))
          .forEach(file -> known.add(table.firstTime(file), table.lastTime(file) + 1));
    }
    return known;
  }

  private void addReady(TimeRanges hours, Range range) {
    hours.add(range.start(), Math.min(range.end(), readyUntil));
  }

  private long firstHour() {
    long first = readyUntil;
    for (TypedTable<?> table :
        List.of(
            warehouse.seals(),
            warehouse.orders(),
            warehouse.payments(),
            warehouse.failedPayments())) {
      for (var file : table.refresh().files(Expressions.alwaysTrue())) {
        first = Math.min(first, Times.hourOf(table.firstTime(file)));
      }
    }
    return first;
  }

  private <T> PinnedTable<T> pin(TypedTable<T> table, TimeRanges hours) {
    List<StoredFile> files =
        snapshots.pin(table, filter(table.layout().timeColumn(), hours)).files();
    return new PinnedTable<>(table, files.stream().filter(file -> file.overlaps(hours)).toList());
  }

  private static Expression filter(String column, TimeRanges hours) {
    List<Range> ranges = hours.ranges();
    return (ranges.size() > MOST_RANGES_IN_A_FILTER ? List.of(hours.span()) : ranges)
        .stream()
            .map(range -> TypedTable.between(column, range.start(), range.end()))
            .reduce(Expressions.alwaysFalse(), Expressions::or);
  }

  /** Estimates a file's rows by hour. The estimate only balances the tasks, and bounds nothing. */
  private static void spread(StoredFile file, Map<Long, Long> rowsByHour) {
    Range times = file.times();
    double rowsPerMilli = (double) file.rows() / (times.end() - times.start());
    times
        .hours()
        .forEach(
            hour -> {
              long millis =
                  Math.min(times.end(), hour + Times.HOUR) - Math.max(times.start(), hour);
              rowsByHour.merge(hour, Math.round(millis * rowsPerMilli), Long::sum);
            });
  }
}
