package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.Times;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.Reach;
import io.paylake.reconcile.plan.Slices;
import io.paylake.reconcile.plan.StoredFile;
import io.paylake.reconcile.plan.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.parquet.Selection;
import io.paylake.warehouse.table.LateRow;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sends pending records and known conflicts to the slices that read their time, and writes the late
 * records again with those in ready time marked as applied.
 */
final class Route {
  private static final Selection CONFLICTS =
      Selection.ALL.only(
          "stream",
          "event_time",
          "order_id",
          "user_id",
          "payment_id",
          "amount",
          "currency",
          "dimensions",
          "restated");

  private final Plan plan;
  private final Reach reach;
  private final Mail mail;
  private final BitSet sentTo = new BitSet();

  private Route(Plan plan, Mail mail) {
    this.plan = plan;
    this.reach = plan.reach();
    this.mail = mail;
  }

  static void run(Plan plan, int task, Mail mail) {
    var route = new Route(plan, mail);
    route.conflicts(route.share(plan.conflicts().files(), task));
    route.pending(route.share(plan.pending().files(), task));
  }

  private List<StoredFile> share(List<StoredFile> files, int task) {
    return IntStream.range(0, files.size())
        .filter(index -> index % plan.sizing().parallelism() == task)
        .mapToObj(files::get)
        .toList();
  }

  private void conflicts(List<StoredFile> files) {
    for (StoredFile file : files) {
      file.read(
          plan.conflicts().table(),
          CONFLICTS,
          row -> {
            Fact conflict = row.reject().conflict();
            if (conflict != null) {
              send(Source.CONFLICT, conflict);
            }
          });
    }
  }

  private void pending(List<StoredFile> files) {
    var table = plan.pending().table();
    try (RowWriter<LateRow> writer = table.newWriter()) {
      for (StoredFile file : files) {
        file.read(
            table,
            Selection.ALL,
            row -> {
              LateRow marked = row.appliedBy() == null ? take(row) : row;
              if (!plan.run().dry()) {
                writer.write(marked);
              }
            });
        Outcome.sendRemoved(TableName.LATE_RECORDS, file, mail);
      }
      Outcome.sendAdded(table, writer.complete(), mail);
    }
  }

  private LateRow take(LateRow row) {
    Fact fact = row.late().fact();
    Origin origin = row.late().origin();
    send(origin == Origin.LOAD || origin == Origin.RETRY ? Source.QUEUED : Source.LATE, fact);
    return fact.time() < plan.readyUntil()
        ? new LateRow(row.late(), row.writtenAt(), plan.run().id())
        : row;
  }

  private void send(Source source, Fact fact) {
    Range readers = reach.readersOf(fact.input(), new Range(fact.time(), fact.time() + 1));
    sentTo.clear();
    for (long hour = Times.hourOf(readers.start()); hour < readers.end(); hour += Times.HOUR) {
      int slice = plan.slices().sliceOf(hour);
      if (slice != Slices.NONE && !sentTo.get(slice)) {
        sentTo.set(slice);
        Routed.write(Times.hourOf(fact.time()), source, fact, mail.to(Kind.RECORDS, slice));
      }
    }
  }
}
