package io.paylake.reconcile.job;

import io.paylake.common.Times;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.TimeRanges;
import io.paylake.reconcile.plan.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import java.util.List;

/**
 * The new rows of one table in one slice. Only a partition's part of a chunk that changes is kept.
 */
final class Rewrite<T> implements AutoCloseable {
  private final Plan plan;
  private final TypedTable<T> table;
  private final Mail mail;
  private final RowWriter<T> writer;
  private final TimeRanges rewritten = new TimeRanges();

  Rewrite(Plan plan, TypedTable<T> table, Mail mail) {
    this.plan = plan;
    this.table = table;
    this.mail = mail;
    this.writer = table.newWriter();
  }

  /** Notes a change at a time, before the rows of its chunk are written. */
  void changeAt(long time, Range chunk) {
    if (!rewritten.contains(time)) {
      long partition = table.partitionOf(time);
      rewritten.add(
          Math.max(chunk.start(), partition),
          Math.min(chunk.end(), partition + table.partitionMillis()));
    }
  }

  void changeAll(Range chunk) {
    rewritten.add(chunk.start(), chunk.end());
  }

  /** Takes all the rows of a chunk, or of one part of it, in order of time. */
  void write(List<T> rows) {
    long hour = Times.NONE;
    boolean wanted = false;
    for (T row : rows) {
      if (Times.hourOf(table.layout().time(row)) != hour) {
        hour = Times.hourOf(table.layout().time(row));
        wanted = !plan.run().dry() && rewritten.contains(hour);
      }
      if (wanted) {
        writer.write(row);
      }
    }
  }

  /** Ends the open files, so that rows which start again from an earlier time get new ones. */
  void endFiles() {
    Outcome.sendAdded(table, writer.complete(), mail);
  }

  void finish() {
    endFiles();
    Carry.announce(plan, table.name(), rewritten, mail);
  }

  @Override
  public void close() {
    writer.close();
  }
}
