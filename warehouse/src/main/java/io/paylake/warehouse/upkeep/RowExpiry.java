package io.paylake.warehouse.upkeep;

import io.paylake.common.Input;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.views.AgedOut;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.jspecify.annotations.Nullable;

/** Removes one table's rows that are past their retention, in one commit. */
final class RowExpiry<T> {
  private final TypedTable<T> table;
  private final Retention.Rule rule;
  private final BatchLock lock;
  private final List<DataFile> removed = new ArrayList<>();
  private final List<DataFile> added = new ArrayList<>();
  private final Map<Input, Long> counted = new EnumMap<>(Input.class);
  private long rows;

  /** The number of rows that went, and the files that hold the others. */
  record Outcome(long rows, List<DataFile> files) {}

  RowExpiry(TypedTable<T> table, Retention.Rule rule, BatchLock lock) {
    this.table = table;
    this.rule = rule;
    this.lock = lock;
  }

  Outcome run(List<DataFile> files) {
    List<DataFile> remaining = new ArrayList<>();
    for (DataFile file : files) {
      if (rule.before() <= 0 || table.firstTime(file) >= rule.before() || !thin(file)) {
        remaining.add(file);
      }
    }
    if (!removed.isEmpty()) {
      commit();
    }
    remaining.addAll(added);
    return new Outcome(rows, remaining);
  }

  /** Returns whether the file loses rows. */
  private boolean thin(DataFile file) {
    Predicate<Object> spared = rule.spared();
    long rowsBefore = rows;
    if (spared == null && table.lastTime(file) < rule.before()) {
      count(null, file.recordCount());
    } else {
      try (RowWriter<T> writer = table.newWriter()) {
        table.read(
            file,
            Selection.ALL,
            row -> {
              if (table.layout().time(row) >= rule.before()
                  || (spared != null && spared.test(row))) {
                writer.write(row);
              } else {
                count(row, 1);
              }
            });
        if (rows == rowsBefore) {
          return false;
        }
        added.addAll(writer.complete());
      }
    }
    removed.add(file);
    return true;
  }

  private void count(@Nullable T row, long number) {
    rows += number;
    Input input = rule.countedAs().apply(row);
    if (input != null) {
      counted.merge(input, number, Long::sum);
    }
  }

  private void commit() {
    long start = table.iceberg().currentSnapshot().snapshotId();
    GuardedCommit commit = Compaction.commitOf(table, lock);
    new AgedOut(table).add(rule.wholeFrom(), counted, commit);
    commit.commit(
        iceberg -> {
          OverwriteFiles overwrite = iceberg.newOverwrite();
          removed.forEach(overwrite::deleteFile);
          added.forEach(overwrite::addFile);
          return overwrite.validateFromSnapshot(start).validateNoConflictingDeletes();
        });
  }
}
