package io.paylake.reconcile.job;

import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.PinnedTable;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.StoredFile;
import io.paylake.reconcile.plan.TimeRanges;
import io.paylake.reconcile.plan.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.parquet.Selection;
import java.util.EnumMap;
import java.util.Map;

/**
 * Retires the files that reach into rewritten hours, and copies their rows from other hours, such
 * as unsealed ones, to new files. Each task takes some of the partitions.
 */
final class Carry {
  private Carry() {}

  /** Tells every task of this stage which hours of a table were written anew. */
  static void announce(Plan plan, TableName table, TimeRanges rewritten, Mail mail) {
    for (int task = 0; task < plan.sizing().parallelism(); task++) {
      for (Range range : rewritten.ranges()) {
        var out = mail.to(Kind.REWRITTEN, task);
        out.writeEnum(table);
        out.writeSigned(range.start());
        out.writeSigned(range.end());
      }
    }
  }

  static void run(Plan plan, int task, Mail mail) {
    Map<TableName, TimeRanges> rewritten = new EnumMap<>(TableName.class);
    mail.read(
        Kind.REWRITTEN,
        in ->
            rewritten
                .computeIfAbsent(in.readEnum(TableName.values()), unused -> new TimeRanges())
                .add(in.readSigned(), in.readSigned()));
    for (PinnedTable<?> pinned : plan.facts()) {
      TimeRanges hours = rewritten.get(pinned.table().name());
      if (hours != null && !plan.run().dry()) {
        carry(pinned, hours, task, plan.sizing().parallelism(), mail);
      }
    }
  }

  private static <T> void carry(
      PinnedTable<T> pinned, TimeRanges rewritten, int task, int tasks, Mail mail) {
    TypedTable<T> table = pinned.table();
    try (RowWriter<T> writer = table.newWriter()) {
      for (StoredFile file : pinned.files()) {
        Range times = file.times();
        if (!file.overlaps(rewritten) || times.start() / table.partitionMillis() % tasks != task) {
          continue;
        }
        Outcome.sendRemoved(table.name(), file, mail);
        var kept = new TimeRanges();
        times.hours().filter(hour -> !rewritten.contains(hour)).forEach(kept::addHourOf);
        for (Range range : kept.ranges()) {
          file.read(table, Selection.between(range.start(), range.end()), writer::write);
        }
      }
      Outcome.sendAdded(table, writer.complete(), mail);
    }
  }
}
