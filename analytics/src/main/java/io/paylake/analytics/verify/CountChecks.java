package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.common.Input;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.views.AgedOut;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
      (SELECT {fact_rows} AS fact_rows),
      (SELECT count(*) AS pending_rows FROM late_records
        WHERE stream = '{input}' AND applied_by IS NULL AND origin IN ('late', 'snapshot')),
      (SELECT count(*) AS update_rows FROM late_records
         WHERE stream = '{input}' AND applied_by IS NULL AND origin = 'update'),
        (SELECT count(*) AS reject_rows FROM rejects
        WHERE stream = '{input}' AND written_by IS NULL)""";

  List<Finding> run() {

    List<String> corrections = new ArrayList<>();
    for (Input input : Input.values()) {

      corrections.add(CORRECTIONS.replace("{input}", input.label()));
    }
    return List.of(
        Finding.of("every row that the stream read is accounted for", database, PROGRESS),
        Finding.of(
            "every record that a batch run applied is accounted for",
            database,
            String.join(" UNION ALL ", corrections)),
        Finding.of(
            "the tables hold the rows that were counted",
            breaches().stream().map(Balance::description).toList()));
  }

  List<TakenRecords.Gap> gaps() {
    return breaches().stream().map(Balance::gap).toList();
  }

  private record Balance(TakenRecords.Gap gap, String description) {}

  private List<Balance> breaches() {
    return Stream.of(Input.values())
        .flatMap(input -> compareTotals(input).stream())
        .filter(this::isBreach)
        .toList();
  }

  private List<Balance> compareTotals(Input input) {
    List<String> facts = TableName.of(input).stream().map(TableName::label).toList();
    String rows =
        facts.stream()
            .map("(SELECT count(*) FROM %s)"::formatted)
            .collect(Collectors.joining(" + "));
    ResultRow totals =
        database.row(TOTALS.replace("{input}", input.label()).replace("{fact_rows}", rows));
    long stored = totals.number("stored");
    long inserted = totals.number("inserted");
    long evicted =
        totals.number("evicted")
            + TableName.of(input).stream().mapToLong(table -> agedOut(table, input)).sum()
            + taken(TakenRecords.Kind.STORED, input);
    long late = totals.number("late");
    long applied = totals.number("applied") + taken(TakenRecords.Kind.LATE, input);
    long deferred = totals.number("deferred");
    long taken = taken(TakenRecords.Kind.UPDATES, input);
    long rejected = totals.number("rejected");
    long aged = agedOut(TableName.REJECTS, input) + taken(TakenRecords.Kind.REJECTED, input);
    return List.of(
        new Balance(
            new TakenRecords.Gap(
                TakenRecords.Kind.STORED,
                input,
                stored + inserted - evicted - totals.number("fact_rows")),
            "%s has %d rows, but %d were stored, %d inserted and %d evicted, removed or aged out"
                .formatted(
                    String.join(" with ", facts),
                    totals.number("fact_rows"),
                    stored,
                    inserted,
                    evicted)),
        new Balance(
            new TakenRecords.Gap(
                TakenRecords.Kind.LATE, input, late - applied - totals.number("pending_rows")),
            "late_records has %d pending %s, but %d were late and %d applied or replaced"
                .formatted(totals.number("pending_rows"), input.label(), late, applied)),
        new Balance(
            new TakenRecords.Gap(
                TakenRecords.Kind.UPDATES, input, deferred - taken - totals.number("update_rows")),
            "late_records has %d pending updates of %s, but %d were deferred and %d taken"
                .formatted(totals.number("update_rows"), input.label(), deferred, taken)),
        new Balance(
            new TakenRecords.Gap(
                TakenRecords.Kind.REJECTED, input, rejected - aged - totals.number("reject_rows")),
            "rejects has %d of the stream's %s, but %d were rejected and %d aged out or replaced"
                .formatted(totals.number("reject_rows"), input.label(), rejected, aged)));
  }

  /** A table that is ahead of {@code progress} may hold more rows, but never fewer. */
  private boolean isBreach(Balance balance) {
    TakenRecords.Gap gap = balance.gap();
    List<TableName> tables =
        switch (gap.kind()) {
          case STORED -> TableName.of(gap.input());
          case LATE, UPDATES -> List.of(TableName.LATE_RECORDS);
          case REJECTED -> List.of(TableName.REJECTS);
        };
    long mayLack =
        tables.contains(TableName.LATE_RECORDS)
            ? new TakenRecords(database.pinned().table(TableName.CORRECTIONS)).lostLateRecords()
            : 0;
    return gap.missingRows() > mayLack
        || (gap.missingRows() < 0 && tables.stream().noneMatch(database.pinned()::isAhead));
  }

  private long taken(TakenRecords.Kind kind, Input input) {
    return new TakenRecords(database.pinned().table(TableName.CORRECTIONS)).of(kind, input);
  }

  private long agedOut(TableName table, Input input) {
    return new AgedOut(database.pinned().table(table)).rows(input);
  }
}
