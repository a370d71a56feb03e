package io.paylake.reconcile.load;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.reconcile.commit.Lease;
import io.paylake.reconcile.commit.Rollback;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Seal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;

/** Counts decoded rows, and queues the usable ones. Each input may have a thread of its own. */
final class Intake implements AutoCloseable {
  private static final Counts QUEUED = new Counts(1, 0, 1, 0, 0, 0, 0);
  private static final Counts FILTERED = new Counts(1, 0, 0, 0, 1, 0, 0);
  private static final Counts REJECTED = new Counts(1, 0, 0, 0, 0, 1, 0);

  private final Warehouse warehouse;
  private final Origin origin;
  private final long now;
  private final Lane orders;
  private final Lane payments;

  /** What one input has brought. */
  private static final class Lane {
    final RowWriter<LateRow> queue;
    final LongSummaryStatistics times = new LongSummaryStatistics();
    Counts counts = Counts.ZERO;

    Lane(Warehouse warehouse) {
      queue = warehouse.lateRecords().newWriter();
    }
  }

  Intake(Warehouse warehouse, Origin origin, long now) {
    this.warehouse = warehouse;
    this.origin = origin;
    this.now = now;
    this.orders = new Lane(warehouse);
    this.payments = new Lane(warehouse);
  }

  void add(Input input, Reading reading, Consumer<Reject> rejects) {
    Counts fate = FILTERED;
    if (reading instanceof Reading.Usable usable) {
      fate = queue(usable.fact(), usable.position());
    } else if (reading instanceof Reading.Snapshot snapshot) {
      fate = queue(snapshot.fact(), snapshot.position());
    } else if (reading instanceof Reading.Rejected rejected) {
      rejects.accept(rejected.reject());
      fate = REJECTED;
    }
    lane(input).counts = lane(input).counts.plus(fate);
  }

  private Lane lane(Input input) {
    return input == Input.ORDERS ? orders : payments;
  }

  /** Returns what became of each input's rows. The queued ones count as late. */
  Map<Input, Counts> counts() {
    Map<Input, Counts> counts = new EnumMap<>(Input.class);
    for (Input input : Input.values()) {
      if (lane(input).counts.read() > 0) {
        counts.put(input, lane(input).counts);
      }
    }
    return counts;
  }

  /** Commits the queue and, where no stream has state, seals up to its newest hour. */
  void commit(Lease lease) {
    var times = new LongSummaryStatistics();
    times.combine(orders.times);
    times.combine(payments.times);
    if (times.getCount() == 0) {
      return;
    }
    var late = warehouse.lateRecords();
    List<DataFile> files = new ArrayList<>(orders.queue.complete());
    files.addAll(payments.queue.complete());
    Rollback.queueing(lease.newCommit(late)).append(files);
    if (warehouse.seals().refresh().property(Frontier.STREAM_ID) == null) {
      long snapshot = late.refresh().iceberg().currentSnapshot().snapshotId();
      var snapshots = Map.of(TableName.LATE_RECORDS.label(), snapshot);
      warehouse
          .frontier()
          .advance(
              Times.hourOf(times.getMax()) + Times.HOUR,
              times.getMin(),
              hour -> new Seal(hour, now, Seal.NO_CHECKPOINT, snapshots, Set.of(Flag.DRAINED)),
              lease.newCommit(warehouse.seals()).require(Intake::requireNoStream));
    }
  }

  @Override
  public void close() {
    orders.queue.close();
    payments.queue.close();
  }

  private Counts queue(Fact fact, SourcePosition position) {
    Lane lane = lane(fact.input());
    lane.times.accept(fact.time());
    lane.queue.write(new LateRow(new LateRecord(fact, origin, Times.NONE, position), now, null));
    return QUEUED;
  }

  private static void requireNoStream(Map<String, String> seals) {
    if (seals.containsKey(Frontier.STREAM_ID)) {
      throw new PaylakeException(
          "A stream has just started on this warehouse. The records are queued, and reconcile"
              + " applies them once it has sealed their hours.");
    }
  }
}
