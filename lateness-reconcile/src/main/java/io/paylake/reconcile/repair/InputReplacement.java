package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.LateRecordQueue;
import io.paylake.reconcile.job.Repair;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Reads one input's range again into a queue, and stages the removal of all that the tables hold of
 * it.
 */
final class InputReplacement implements AutoCloseable {
  private static final Selection PENDING =
      VersionColumns.and(
          Selection.ALL, "stream", "origin", "event_time", "order_id", "payment_id", "applied_by");

  private final Warehouse tables;
  private final Input input;
  private final HourRange range;
  private final StreamEnd stream;
  private final Repair repair;
  private final RangeEdges edges;
  private final InputSources sources;
  private final SourceCoverage coverage;
  private final RereadRejects rejects;
  private final LostRows lost;
  private final LateRecordQueue nearby;
  private final BatchRun run;
  private final boolean correcting;
  private final @Nullable RenamedTombstones tombstones;
  private final Long2LongOpenHashMap storedByHour = new Long2LongOpenHashMap();

  InputReplacement(
      BatchRun run,
      Warehouse tables,
      Input input,
      RestatePlan plan,
      RestateRequest request,
      StreamEnd stream,
      Repair repair) {
    this.tables = tables;
    this.input = input;
    this.range = plan.range();
    this.stream = stream;
    this.repair = repair;
    long margin =
        plan.movesTimes(input) ? Math.max(Times.DAY, tables.settings().rules().horizonMillis()) : 0;
    this.edges = new RangeEdges(range, margin);
    // The tables are fixed before the source's ends, so no record is removed that is not read
    // again.
    List<DataFile> pending = repair.staged().files(tables.lateRecords(), pendingFilter());
    this.rejects = new RereadRejects(tables.rejects(), input, repair.staged(), run);
    this.sources =
        new InputSources(
            tables.config(), input, request, edges.reach().from(), stream.partitions(input));
    this.coverage =
        new SourceCoverage(tables, input, range, margin, sources, stream.partitions(input));
    this.run = run;
    this.lost = new LostRows(run.lostFiles().all(), input, range);
    this.correcting = plan.others().isEmpty() && plan.ruleChanges().isEmpty();
    this.tombstones =
        input == Input.ORDERS && plan.renamesOrders()
            ? new RenamedTombstones(tables.rejects(), range, margin)
            : null;
    this.nearby = new LateRecordQueue(tables, LateRecord.Origin.RESTATE, run.startedAt());
    FactTable.of(tables, input).forEach(this::surveyStored);
    pending.forEach(
        file ->
            tables
                .lateRecords()
                .read(
                    file,
                    PENDING,
                    row -> {
                      if (isPending(row) && range.contains(row.late().fact().time())) {
                        survey(row.late().fact());
                      }
                    }));
  }

  private Expression pendingFilter() {
    return Expressions.and(
        Expressions.isNull("applied_by"),
        Expressions.equal("stream", input.label()),
        edges.reach().filter("event_time"));
  }

  private boolean isPending(LateRow row) {
    return row.appliedBy() == null && row.late().fact().input() == input;
  }

  private <T> void surveyStored(FactTable<T> facts) {
    var ids =
        VersionColumns.and(Selection.between(range.from(), range.to()), "order_id", "payment_id");
    for (DataFile file : repair.staged().files(facts.table(), facts.within(range))) {
      facts
          .table()
          .read(
              file,
              ids,
              row -> {
                Fact fact = facts.factOf().apply(row);
                storedByHour.addTo(Times.hourOf(fact.time()), 1);
                lost.addStored(fact);
                survey(fact);
              });
    }
  }

  private void survey(Fact fact) {
    coverage.addStored(fact);
    edges.addInside(fact);
  }

  InputSources sources() {
    return sources;
  }

  void requireTopicsWhole() {
    coverage.requireTopicsWhole();
  }

  void requireNoLess() {
    rejects.requireFew(coverage);
    lost.requireMadeUp();
  }

  /** Reads the source. Another thread may do so for the other input. */
  void read(Map<Path, FileState> states, LateRecordQueue queue, Runnable onRow) {
    HourRange reach = edges.reach();
    sources.read(
        states,
        range.isOpenEnded(),
        reading -> {
          onRow.run();
          Fact fact = reading.fact();
          SourcePosition position = positionOf(reading);
          if (fact != null) {
            coverage.addSeen(fact);
            if (tombstones != null) {
              tombstones.follow(fact);
            }
          }
          if (fact == null || range.contains(fact.time())) {
            queue.add(input, reading, rejects::add);
            taken(fact, position);
          } else if (reach.contains(fact.time())) {
            nearby.queue(fact, position);
          }
        });
    coverage.lookForMissing(states, correcting, run.listener().onNotice());
    for (DataFile file : nearby.complete()) {
      tables
          .lateRecords()
          .read(
              file,
              Selection.ALL,
              row -> {
                if (edges.takes(row.late().fact())) {
                  queue.add(
                      input,
                      new Reading.Usable(row.late().fact(), row.late().position(), false),
                      rejects::add);
                  taken(row.late().fact(), row.late().position());
                }
              });
      tables.lateRecords().iceberg().io().deleteFile(file.location());
    }
  }

  /** A reject brings its own position, and the other rows that have none were never rejected. */
  private static SourcePosition positionOf(Reading reading) {
    if (reading instanceof Reading.Usable usable) {
      return usable.position();
    }
    if (reading instanceof Reading.Snapshot snapshot) {
      return snapshot.position();
    }
    return reading instanceof Reading.Filtered filtered
        ? filtered.position()
        : SourcePosition.UNKNOWN;
  }

  private void taken(@Nullable Fact fact, SourcePosition position) {
    rejects.replace(position);
    if (fact != null) {
      coverage.addReread(fact);
      lost.addReread(fact);
      if (range.contains(fact.time())) {
        edges.addInside(fact);
      }
    }
  }

  /** Stages the removal of the old records, and the new rejects. */
  void stageRemoval() {
    StagedChanges staged = repair.staged();
    FactTable.of(tables, input).forEach(this::removeStored);
    storedByHour.forEach(this::countRemoved);
    lost.stageRemoval(staged, this::countRemoved);
    staged.rewrite(
        tables.lateRecords(),
        staged.files(tables.lateRecords(), pendingFilter()),
        row -> {
          if (!isPending(row) || !edges.takes(row.late().fact())) {
            return row;
          }
          switch (row.late().origin()) {
            case LATE, SNAPSHOT -> repair.took(TakenRecords.Kind.LATE, input, 1);
            case UPDATE -> repair.took(TakenRecords.Kind.UPDATES, input, 1);
            case LOAD, RETRY, RESTATE -> {}
          }
          return null;
        });
    StoredRejects.remove(
        tables,
        repair,
        reject -> {
          Fact conflict = reject.asConflict();
          return reject.input() == input
              && (conflict == null ? rejects.isReplaced(reject) : edges.takes(conflict));
        });
    staged.add(tables.rejects(), rejects.complete());
    if (tombstones != null) {
      tombstones.stage(run, tables.rejects(), staged);
    }
    HourRange judged =
        edges
            .reach()
            .widened(input == Input.PAYMENTS ? tables.settings().rules().sealDelayMillis() : 0);
    repair.judge(judged.from(), judged.to());
    if (input == Input.PAYMENTS) {
      repair.rereadAttempts(range.from(), range.to());
    }
  }

  private <T> void removeStored(FactTable<T> facts) {
    TypedTable<T> table = facts.table();
    List<DataFile> partly = new ArrayList<>();
    for (DataFile file : repair.staged().files(table, facts.within(edges.reach()))) {
      if (range.contains(table.firstTime(file)) && range.contains(table.lastTime(file))) {
        repair.staged().remove(table, file);
      } else {
        partly.add(file);
      }
    }

    long changeableUntil = range.isOpenEnded() ? Long.MAX_VALUE : stream.readyUntil();
    repair
        .staged()
        .rewrite(
            table,
            partly,
            row -> {
              Fact fact = facts.factOf().apply(row);
              boolean goes = fact.time() < changeableUntil && edges.takes(fact);
              if (goes && !range.contains(fact.time())) {
                countRemoved(Times.hourOf(fact.time()), 1);
              }
              return goes ? null : row;
            });
  }

  private void countRemoved(long hour, long rows) {
    if (hour < stream.frontier()) {
      repair.removed(input, hour, rows);
    } else {
      repair.took(TakenRecords.Kind.STORED, input, rows);
    }
  }

  @Override
  public void close() {
    rejects.close();
    nearby.close();
  }
}
