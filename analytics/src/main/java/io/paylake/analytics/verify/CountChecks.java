package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.common.Input;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.views.AgedOut;
import java.util.ArrayList;
import java.util.List;

/** Conservation: the counts balance, and the tables hold the rows that the counts speak of. */
record CountChecks(Database database) {
  private static final String PROGRESS =
      """
      WITH counts AS (
        SELECT epoch, sequence, stream, rows_read, stored, late, duplicates, filtered, rejected, open,
          coalesce(superseded + deferred + deletes, 0) AS versions,
          CASE WHEN rows_read <> stored + late + duplicates + filtered + rejected + open + versions
                 OR least(stored, late, duplicates, filtered, rejected, open, superseded, deferred, deletes) < 0
                 THEN 'unbalanced'
            WHEN sequence = lag(sequence) OVER turn THEN 'twice'
            WHEN rows_read < lag(rows_read) OVER turn OR stored < lag(stored) OVER turn
              OR late < lag(late) OVER turn OR duplicates < lag(duplicates) OVER turn
              OR filtered < lag(filtered) OVER turn OR rejected < lag(rejected) OVER turn
                 OR deferred < lag(deferred) OVER turn
              THEN 'decreased' END AS fault
        FROM progress WINDOW turn AS (PARTITION BY epoch, stream ORDER BY sequence))
      FROM counts WHERE fault IS NOT NULL""";

  private static final String CORRECTIONS =
      """
      SELECT hour, run_id, '{input}' AS stream, {input}_late AS late, {input}_queued AS queued,
        {input}_evicted AS evicted, {input}_inserted AS inserted, {input}_duplicates AS duplicates,
        {input}_conflicts AS conflicts, coalesce({input}_superseded, 0) AS superseded, coalesce({input}_removed, 0) AS removed
      FROM corrections WHERE late + queued + evicted <> inserted + duplicates + conflicts + superseded + removed""";

  private static final String TOTALS =
      """
      FROM (SELECT sum(stored) AS stored, sum(late) AS late, sum(rejected) AS rejected,
              sum(deferred) AS deferred
        FROM (FROM progress WHERE stream = '{input}'
          QUALIFY row_number() OVER (PARTITION BY epoch ORDER BY sequence DESC) = 1)),
      (SELECT sum({input}_inserted) AS inserted, sum({input}_evicted) AS evicted,
        sum({input}_late) AS applied FROM corrections),
      (SELECT count(*) AS fact_rows FROM {input}),
      (SELECT count(*) AS pending_rows FROM late_records
        WHERE stream = '{input}' AND applied_by IS NULL AND origin IN ('late', 'snapshot')),
      (SELECT count(*) AS update_rows FROM late_records
         WHERE stream = '{input}' AND applied_by IS NULL AND origin = 'update'),
        (SELECT count(*) AS reject_rows FROM rejects
        WHERE stream = '{input}' AND written_by IS NULL)""";

  List<Finding> run() {
    List<String> mismatches = new ArrayList<>();
    List<String> corrections = new ArrayList<>();
    for (Input input : Input.values()) {
      compareTotals(input, mismatches);
      corrections.add(CORRECTIONS.replace("{input}", input.label()));
    }
    return List.of(
        Finding.of("every row that the stream read is accounted for", database, PROGRESS),
        Finding.of(
            "every record that a batch run applied is accounted for",
            database,
            String.join(" UNION ALL ", corrections)),
        Finding.of("the tables hold the rows that were counted", mismatches));
  }

  private void compareTotals(Input input, List<String> mismatches) {
    ResultRow totals = database.row(TOTALS.replace("{input}", input.label()));
    TableName facts = TableName.of(input);
    long stored = totals.number("stored");
    long inserted = totals.number("inserted");
    long evicted =
        totals.number("evicted") + agedOut(facts, input) + taken(TakenRecords.Kind.STORED, input);
    if (differs(facts, totals.number("fact_rows"), stored + inserted - evicted)) {
      mismatches.add(
          "%s has %d rows, but %d were stored, %d inserted and %d evicted, removed or aged out"
              .formatted(facts.label(), totals.number("fact_rows"), stored, inserted, evicted));
    }
    long late = totals.number("late");
    long applied = totals.number("applied") + taken(TakenRecords.Kind.LATE, input);
    if (differs(TableName.LATE_RECORDS, totals.number("pending_rows"), late - applied)) {
      mismatches.add(
          "late_records has %d pending %s, but %d were late and %d applied or replaced"
              .formatted(totals.number("pending_rows"), input.label(), late, applied));
    }
    long deferred = totals.number("deferred");
    long taken = taken(TakenRecords.Kind.UPDATES, input);
    if (differs(TableName.LATE_RECORDS, totals.number("update_rows"), deferred - taken)) {
      mismatches.add(
          "late_records has %d pending updates of %s, but %d were deferred and %d taken"
              .formatted(totals.number("update_rows"), input.label(), deferred, taken));
    }
    long rejected = totals.number("rejected");
    long aged = agedOut(TableName.REJECTS, input) + taken(TakenRecords.Kind.REJECTED, input);
    if (differs(TableName.REJECTS, totals.number("reject_rows"), rejected - aged)) {
      mismatches.add(
          "rejects has %d of the stream's %s, but %d were rejected and %d aged out or replaced"
              .formatted(totals.number("reject_rows"), input.label(), rejected, aged));
    }
  }

  /** A table that is ahead of {@code progress} may hold more rows, but never fewer. */
  private boolean differs(TableName table, long rows, long expected) {
    long slack = new TakenRecords(database.pinned().table(TableName.CORRECTIONS)).uncounted(table);
    return rows < expected - slack
        || (rows > expected + slack && !database.pinned().isAhead(table));
  }

  private long taken(TakenRecords.Kind kind, Input input) {
    return new TakenRecords(database.pinned().table(TableName.CORRECTIONS)).of(kind, input);
  }

  private long agedOut(TableName table, Input input) {
    return new AgedOut(database.pinned().table(table)).rows(input);
  }
}
