package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.job.OrderSums;
import io.paylake.reconcile.job.ReconcilePass;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.upkeep.Upkeep;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a run did, or in a dry run would do.
 *
 * @param readyUntil the end of reconciled time, or {@link Times#NONE}
 * @param hours the run's rows of {@code corrections}, in order of time
 * @param pending the late records left for a later run
 * @param supersededUpdates the deferred updates that lost to a stored or pending row, and were
 *     dropped
 * @param suspectHours the hours that are still suspect
 * @param read what became of the rows of a load or of retried rejects; queued ones count as late
 * @param sums for a repair, the judged orders before and after
 */
public record ReconcileReport(
    String runId,
    boolean dryRun,
    long readyUntil,
    List<Correction> hours,
    List<Day> days,
    long pending,
    Map<Input, Long> supersededUpdates,
    int suspectHours,
    Map<Input, Counts> read,
    Upkeep.Result upkeep,
    List<OrderSums> sums) {
  private static final int EARLIER_DAYS = 7;

  /**
   * One day in the configured time zone. An hour belongs to the day in which it starts, and the
   * order counts cover all the day's reconciled hours.
   *
   * @param late the late records that the stream set aside for the day, in this and earlier runs
   * @param usualLate the median of that over the week before, if any of it is reconciled
   */
  public record Day(
      LocalDate date,
      long applied,
      long verdictsChanged,
      long ordersBefore,
      long paidBefore,
      long ordersAfter,
      long paidAfter,
      long late,
      OptionalLong usualLate) {}

  /** Describes a pass. It must be called before the pass is committed. */
  static ReconcileReport of(Warehouse warehouse, String runId, boolean dryRun, ReconcilePass pass) {
    List<Correction> hours = pass.corrections();
    return new ReconcileReport(
        runId,
        dryRun,
        pass.readyUntil(),
        hours,
        days(warehouse, hours),
        pass.stillPending(),
        Stream.of(Input.values())
            .collect(Collectors.toMap(input -> input, pass::supersededUpdates)),
        pass.stillSuspect(),
        Map.of(),
        Upkeep.Result.NONE,
        pass.sums());
  }

  ReconcileReport with(Map<Input, Counts> rows, Upkeep.Result done) {
    return new ReconcileReport(
        runId,
        dryRun,
        readyUntil,
        hours,
        days,
        pending,
        supersededUpdates,
        suspectHours,
        rows,
        done,
        sums);
  }

  /** Returns the sum of one count over the run's hours. */
  public long total(Input input, ToLongFunction<Correction.Changes> count) {
    return sum(hours, hour -> count.applyAsLong(hour.changes(input)));
  }

  /** Returns the number of late records applied. */
  public long applied() {
    return sum(hours, ReconcileReport::applied);
  }

  public long verdictsChanged() {
    return sum(hours, Correction::verdictsChanged);
  }

  /** Adds a run's hours up to days. */
  private static List<Day> days(Warehouse warehouse, List<Correction> hours) {
    if (hours.isEmpty()) {
      return List.of();
    }
    ZoneId zone = warehouse.settings().timeZone();
    long from = hours.get(0).hour() - (EARLIER_DAYS + 2) * Times.DAY;
    long to = hours.get(hours.size() - 1).hour() + 2 * Times.DAY;
    List<Correction> all = warehouse.corrections().rows(from, to);
    all.sort(Comparator.comparingLong(Correction::writtenAt));
    all.addAll(hours);
    Map<LocalDate, List<Correction>> history = byDay(all, zone);
    List<Day> days = new ArrayList<>();
    byDay(hours, zone).forEach((date, rows) -> days.add(day(date, rows, history)));
    days.removeIf(day -> day.applied == 0 && day.ordersBefore == 0 && day.ordersAfter == 0);
    return days;
  }

  private static Day day(
      LocalDate date, List<Correction> rows, Map<LocalDate, List<Correction>> history) {
    Map<Long, Correction> newest = new HashMap<>();
    history.getOrDefault(date, rows).forEach(row -> newest.put(row.hour(), row));
    long orders = sum(newest.values(), Correction::ordersAfter);
    long paid = sum(newest.values(), Correction::paidAfter);
    long[] earlier =
        date.minusDays(EARLIER_DAYS)
            .datesUntil(date)
            .filter(history::containsKey)
            .mapToLong(day -> sum(history.getOrDefault(day, List.of()), ReconcileReport::late))
            .sorted()
            .toArray();
    return new Day(
        date,
        sum(rows, ReconcileReport::applied),
        sum(rows, Correction::verdictsChanged),
        orders - sum(rows, row -> row.ordersAfter() - row.ordersBefore()),
        paid - sum(rows, row -> row.paidAfter() - row.paidBefore()),
        orders,
        paid,
        sum(history.getOrDefault(date, rows), ReconcileReport::late),
        earlier.length == 0 ? OptionalLong.empty() : OptionalLong.of(earlier[earlier.length / 2]));
  }

  private static Map<LocalDate, List<Correction>> byDay(List<Correction> rows, ZoneId zone) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> LocalDate.ofInstant(Instant.ofEpochMilli(row.hour()), zone),
                TreeMap::new,
                Collectors.toList()));
  }

  private static long applied(Correction row) {
    return row.orders().applied() + row.payments().applied();
  }

  private static long late(Correction row) {
    return row.orders().late() + row.payments().late();
  }

  private static long sum(Collection<Correction> rows, ToLongFunction<Correction> count) {
    return rows.stream().mapToLong(count).sum();
  }
}
