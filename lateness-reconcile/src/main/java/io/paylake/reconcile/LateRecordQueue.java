package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Counts.Fate;
import io.paylake.common.Fact;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.PaylakeException;
import io.paylake.common.PerInput;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.TimeClusters;
import io.paylake.ingest.Reading;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.erasure.ErasedUsers;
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
public final class LateRecordQueue implements AutoCloseable {
  private static final int MOST_NAMED = 20;
  private static final Counts QUEUED = new Counts.Counter().add(Fate.LATE, 1).take(1);
  private static final Counts FILTERED = new Counts.Counter().add(Fate.FILTERED, 1).take(1);
  private static final Counts REJECTED = new Counts.Counter().add(Fate.REJECTED, 1).take(1);
  private static final Counts SUPERSEDED = new Counts.Counter().add(Fate.SUPERSEDED, 1).take(1);
  private static final Counts DELETE = new Counts.Counter().add(Fate.DELETE, 1).take(1);

  private final Warehouse warehouse;
  private final Origin origin;
  private final long now;
  private final ErasedUsers erased;
  private final PerInput<InputQueue> inputs;

  /** What one input has brought. */
  private static final class InputQueue {
    final RowWriter<LateRow> queue;
    final LongSummaryStatistics times = new LongSummaryStatistics();
    final TimeClusters clusters = new TimeClusters();

    /** The records whose times may turn out to be stray. */
    final List<LateRecord> held = new ArrayList<>();

    Counts counts = Counts.ZERO;

    InputQueue(Warehouse warehouse) {
      queue = warehouse.lateRecords().newWriter();
    }
  }

  public LateRecordQueue(Warehouse warehouse, Origin origin, long now) {
    this.erased = ErasedUsers.in(warehouse);
    this.warehouse = warehouse;
    this.origin = origin;
    this.now = now;
    this.inputs = PerInput.of(input -> new InputQueue(warehouse));
  }

  /** Takes a row, and returns what became of it. */
  public Counts add(Input input, Reading reading, Consumer<Reject> rejects) {
    Counts row = reading instanceof Reading.Superseded ? SUPERSEDED : FILTERED;
    if (reading instanceof Reading.Usable usable) {
      row = queue(usable.fact(), usable.position());
    } else if (reading instanceof Reading.Snapshot snapshot) {
      row = queue(snapshot.fact(), snapshot.position());
    } else if (reading instanceof Reading.Rejected rejected) {
      rejects.accept(erased.hide(rejected.reject()));
      row = REJECTED;
    } else if (reading instanceof Reading.Deleted) {
      row = DELETE;
    }
    inputs.get(input).counts = inputs.get(input).counts.plus(row);
    return row;
  }

  /** Returns what became of each input's rows. The queued ones count as late. */
  public Map<Input, Counts> counts() {
    Map<Input, Counts> counts = new EnumMap<>(Input.class);
    for (Input input : Input.values()) {
      if (inputs.get(input).counts.read() > 0) {
        counts.put(input, inputs.get(input).counts);
      }
    }
    return counts;
  }

  /** Returns the event times of the queued records. */
  public LongSummaryStatistics times() {
    var times = new LongSummaryStatistics();
    inputs.values().forEach(input -> times.combine(input.times));
    return times;
  }

  /** Returns the greatest of those times that is not stray, or {@link Times#NONE}. */
  public long newestTime() {
    return clusters().newest();
  }

  private TimeClusters clusters() {
    var clusters = new TimeClusters();
    inputs.values().forEach(input -> clusters.addAll(input.clusters));
    return clusters;
  }

  /**
   * Names the stray times, and rejects those that lie past both the other records and sealed time.
   */
  void rejectStrays(Consumer<Reject> rejects, Consumer<String> warnings) {
    long until = Math.max(newestTime() + 1, warehouse.frontier().read());
    for (TimeClusters.Sighting stray : clusters().strays().stream().limit(MOST_NAMED).toList()) {
      warnings.accept(
          "warning: %s It is %s."
              .formatted(stray.describe(), stray.time() < until ? "stored" : "kept in rejects"));
    }
    for (InputQueue input : inputs.values()) {
      for (LateRecord record :
          input.held.stream().filter(each -> each.fact().time() >= until).toList()) {
        input.held.remove(record);
        input.counts = input.counts.minus(QUEUED).plus(REJECTED);
        rejects.accept(Reject.strayTime(record.fact(), record.position()));
      }
    }
  }

  /** Ends the files, which the caller then commits or deletes. */
  public List<DataFile> complete() {
    for (InputQueue input : inputs.values()) {
      input.held.forEach(record -> input.queue.write(new LateRow(record, now, null)));
      input.held.clear();
    }
    return inputs.values().stream().flatMap(input -> input.queue.complete().stream()).toList();
  }

  /** Commits the queue and, where no stream has state, seals up to its newest hour. */
  void commit(BatchLock lock) {
    LongSummaryStatistics times = times();
    if (times.getCount() == 0) {
      return;
    }
    var late = warehouse.lateRecords();
    Rollback.queueing(lock.newCommit(late)).append(complete());
    if (warehouse.seals().refresh().property(Frontier.STREAM_ID) == null) {
      long snapshot = late.refresh().iceberg().currentSnapshot().snapshotId();
      seal(
          Map.of(TableName.LATE_RECORDS.label(), snapshot),
          lock.newCommit(warehouse.seals()).require(LateRecordQueue::requireNoStream));
    }
  }

  /** Seals the hours up to the newest record's. */
  public void seal(Map<String, Long> snapshots, GuardedCommit commit) {
    warehouse
        .frontier()
        .advance(
            Times.hourOf(newestTime()) + Times.HOUR,
            times().getMin(),
            hour -> new Seal(hour, now, Seal.NO_CHECKPOINT, snapshots, Set.of(Flag.DRAINED)),
            commit);
  }

  @Override
  public void close() {
    inputs.values().forEach(input -> input.queue.close());
  }

  /** Queues a record, and does not count it as a row that was read. */
  public Counts queue(Fact fact, SourcePosition position) {
    InputQueue ofInput = inputs.get(fact.input());
    ofInput.times.accept(fact.time());
    var record = new LateRecord(erased.hide(fact), origin, Times.NONE, position);
    if (ofInput.clusters.add(fact, position)) {
      ofInput.held.add(record);
    } else {
      ofInput.queue.write(new LateRow(record, now, null));
    }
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
