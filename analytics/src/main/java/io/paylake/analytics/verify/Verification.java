package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.OwedHours;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.mapping.OtherMapping;
import io.paylake.warehouse.views.AgedOut;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The outcome of all checks.
 *
 * @param checkedOrders the orders whose verdict was recomputed
 * @param notes what limited the checks
 */
public record Verification(
    List<Finding> findings, long orders, long checkedOrders, List<String> notes) {
  private static final String MEMORY_LIMIT = "1GB";

  /** Checks the whole warehouse, but the answer only for event time from {@code from} on. */
  public static Verification of(Config config, long from) {
    List<String> notes = new ArrayList<>();
    try (Database database = SettledTables.open(config, notes)) {
      database.execute("SET memory_limit = '" + MEMORY_LIMIT + "'");
      database.execute("SET threads = " + Math.min(4, Runtime.getRuntime().availableProcessors()));
      database.execute("SET preserve_insertion_order = false");
      WarehouseSnapshot pinned = database.pinned();
      long start = Math.max(0, Times.minuteOf(Math.max(0, from)));
      for (TableName table : TableName.values()) {
        if (table.isFact()) {
          start = Math.max(start, new AgedOut(pinned.table(table)).before());
        }

        if (pinned.isAhead(table)) {
          notes.add(
              "%s holds a commit that the stream has not finished, so surplus rows would not show."
                  .formatted(table.label()));
        }
      }
      Finding files = wholeFiles(pinned, start);
      if (files.breaches() > 0) {
        return new Verification(List.of(files), 0, 0, notes);
      }
      long frontier = Frontier.in(pinned.table(TableName.SEALS).iceberg().properties());
      var answer =
          new AnswerChecks(
              database,
              start,
              Math.max(0, reconciledUntil(pinned, frontier)),
              Math.max(0, frontier));
      long checked = answer.settledOrders();
      List<Finding> findings = new ArrayList<>(List.of(files));
      findings.addAll(answer.run(checked));
      findings.addAll(new MetricChecks(database, start, Math.max(0, frontier)).run());
      findings.addAll(new CountChecks(database).run());
      findings.addAll(new SealChecks(database).run());
      notes.addAll(repairNotes(database));
      return new Verification(
          findings, database.number("SELECT count(*) FROM orders"), checked, notes);
    }
  }

  /** DuckDB ignores Parquet's checksums, so its checks would take a flipped bit for data. */
  private static Finding wholeFiles(WarehouseSnapshot pinned, long from) {
    List<String> faults = new ArrayList<>();
    for (TableName name : TableName.values()) {
      TypedTable<?> table = pinned.table(name);
      var span = new TimeSpan(name.isFact() ? from : TimeSpan.ALL.from(), TimeSpan.ALL.to());
      faults.addAll(
          pinned.settledFiles(name, span.filter(table.layout().timeColumn())).parallelStream()
              .flatMap(file -> LostFile.byChecksums(table, file).stream())
              .map(lost -> String.valueOf(lost.toException().getMessage()))
              .toList());
    }
    return Finding.of("every data file is there, and passes its checksums", faults);
  }

  /** Returns where the tables do not hold the rows that were counted. */
  public static List<TakenRecords.Gap> countGaps(Config config) {
    try (Database database = SettledTables.open(config, new ArrayList<>())) {
      return new CountChecks(database).gaps();
    }
  }

  /**
   * Owed hours, and those beyond the cursor, are taken again, even if an earlier run has corrected
   * them.
   */
  private static long reconciledUntil(WarehouseSnapshot pinned, long frontier) {
    TypedTable<?> corrections = pinned.table(TableName.CORRECTIONS);
    String cursor = corrections.property(BatchLock.RECONCILED_UNTIL);
    return OwedHours.in(corrections).stream()
        .mapToLong(HourSpan::from)
        .reduce(cursor == null ? frontier : Instant.parse(cursor).toEpochMilli(), Math::min);
  }

  private static List<String> repairNotes(Database database) {
    List<String> notes = new ArrayList<>();
    ResultRow removed =
        database.row(
            "SELECT sum(orders_removed) AS of_orders, sum(payments_removed) AS of_payments FROM corrections WHERE command IS DISTINCT FROM 'restate'");
    if (removed.number("of_orders") + removed.number("of_payments") > 0) {
      notes.add(
          "The counts include %,d records of orders and %,d of payments that delete removed or kept out."
              .formatted(removed.number("of_orders"), removed.number("of_payments")));
    }
    long lost = new TakenRecords(database.pinned().table(TableName.CORRECTIONS)).lostLateRecords();
    if (lost > 0) {
      notes.add(
          "A restate has replaced lost late records, so late_records may lack up to %,d rows by the counts."
              .formatted(lost));
    }
    if (!database.otherMappings().isEmpty()) {
      long hours = database.number("SELECT count(*) FROM hours WHERE other_mapping");
      if (hours > 0) {
        notes.add(OtherMapping.advice(hours, database.otherMappings()));
      }
    }
    return notes;
  }

  /** Returns whether the files could be read, and so all checks were made. */
  public boolean isComplete() {
    return findings.get(0).breaches() == 0;
  }

  public boolean passed() {
    return findings.stream().allMatch(finding -> finding.breaches() == 0);
  }
}
