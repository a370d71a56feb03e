package io.paylake.warehouse.stream;

import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.common.answer.TimeClusters;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream without state begins, worked out from the warehouse alone. It reads again all that
 * was still open, and reconcile removes what of that had been written before.
 *
 * @param marks each table's last commit
 * @param carried rows of a half-made commit, with which the new epoch's counts begin
 * @param positions by input and partition, the progress that names its oldest open position
 * @param watermark at least every watermark up to which the join has closed
 * @param earliestTime where the first seals must begin to cover the stored rows
 * @param closedUntil the end of the rows in unsealed time, or {@link Times#NONE}
 * @param flags flagged time that is not sealed yet
 */
public record FreshStart(
    String warehouseId,
    Map<TableName, CommitMark> marks,
    Map<Input, Counts> carried,
    Map<Input, Map<String, PartitionProgress>> positions,
    long frontier,
    long watermark,
    long earliestTime,
    long closedUntil,
    List<FlaggedTime> flags)
    implements Serializable {

  public static FreshStart plan(Warehouse warehouse, StreamStatus status) {
    Map<Input, Map<String, PartitionProgress>> positions = new EnumMap<>(Input.class);
    long watermark = Times.NONE;
    for (ProgressRow row : status.latest().values()) {
      Map<String, PartitionProgress> known = new HashMap<>();
      for (PartitionProgress partition : row.progress().partitions()) {
        if (partition.oldestOpenPosition() >= 0) {
          known.put(partition.partition(), partition);
        }
      }
      positions.put(row.progress().input(), known);
      watermark = row.progress().joinWatermark();
    }
    Map<TableName, CommitMark> marks = readMarks(warehouse, status);
    long frontier = Frontier.in(warehouse.seals().iceberg().properties());
    return new FreshStart(
        StreamStatus.idOf(warehouse),
        marks,
        carried(warehouse, status),
        positions,
        frontier,
        watermark,
        frontier == Times.NONE ? warehouse.earliestTime() : Long.MAX_VALUE,
        closedUntil(warehouse, frontier),
        OpenFlags.in(warehouse.progress().iceberg().properties()));
  }

  /** Refreshes the tables, so the rest of the plan rests on the very commits that are noted. */
  private static Map<TableName, CommitMark> readMarks(Warehouse warehouse, StreamStatus status) {
    Map<TableName, CommitMark> marks = new EnumMap<>(TableName.class);
    for (TableName name : StreamTable.ALL) {
      CommitMark mark =
          name == TableName.PROGRESS
              ? status.lastCommit()
              : CommitMark.in(warehouse.table(name).refresh().iceberg().properties());
      if (mark != null) {
        marks.put(name, mark);
      }
    }
    return marks;
  }

  private static Map<Input, Counts> carried(Warehouse warehouse, StreamStatus status) {
    long counted = status.lastCommit() == null ? 0 : status.lastCommit().sequence();
    Map<Input, Counts> carried = new EnumMap<>(Input.class);
    for (TableName table : StreamTable.DATA) {
      Map<String, String> properties = warehouse.table(table).iceberg().properties();
      CommitMark mark = CommitMark.in(properties);
      if (mark != null && mark.sequence() > counted) {
        for (Input input : Input.values()) {
          Counts known = status.counts(input, mark.epoch());
          carried.merge(input, StreamTable.beyond(table, properties, input, known), Counts::plus);
        }
      }
    }
    return carried;
  }

  private static long closedUntil(Warehouse warehouse, long frontier) {
    return warehouse.recordTables().stream()
        .flatMap(
            table ->
                table
                    .files(
                        TypedTable.between(table.layout().timeColumn(), frontier, Long.MAX_VALUE))
                    .stream()
                    .map(file -> table.lastTime(file) + 1))
        .reduce(Times.NONE, Math::max);
  }

  /** Returns the newest commit that any table holds, even if only half made. */
  public @Nullable CommitMark lastCommit() {
    return marks.values().stream().max(Comparator.comparingLong(CommitMark::sequence)).orElse(null);
  }

  /** Returns whether the stream has ever committed an order or a payment, late or not. */
  public boolean hasFacts() {
    return Stream.of(
            TableName.ORDERS, TableName.PAYMENTS, TableName.FAILED_PAYMENTS, TableName.LATE_RECORDS)
        .anyMatch(marks::containsKey);
  }

  public Map<String, PartitionProgress> positions(Input input) {
    return positions.getOrDefault(input, Map.of());
  }

  /** Returns the greatest event time that the stream has read, or {@link Times#NONE}. */
  public long newestTime() {
    return partitions().mapToLong(PartitionProgress::newestTime).reduce(Times.NONE, Math::max);
  }

  /** Returns the same, of the partitions whose newest record is not far past the watermark. */
  public long newestBelievedTime() {
    return partitions()
        .mapToLong(PartitionProgress::newestTime)
        .filter(time -> time <= watermark + TimeClusters.FAR_MILLIS)
        .reduce(Times.NONE, Math::max);
  }

  private Stream<PartitionProgress> partitions() {
    return positions.values().stream().flatMap(partitions -> partitions.values().stream());
  }

  /** Returns, for each partition whose outage goes on, the time of its last record. */
  public Map<String, Long> outages() {
    Map<String, Long> outages = new HashMap<>();
    for (FlaggedTime outage : flags) {
      if (outage.isOngoing() && outage.partition() != null) {
        long last =
            partitions()
                .filter(each -> each.partition().equals(outage.partition()))
                .mapToLong(PartitionProgress::newestTime)
                .filter(time -> time != Times.NONE)
                .reduce(outage.from(), Math::min);
        outages.put(outage.partition(), last);
      }
    }
    return outages;
  }

  /**
   * Returns the time that a stream without state must seal with a flag: also that which it reads
   * again.
   */
  public List<FlaggedTime> flagsSoFar() {
    List<FlaggedTime> all = new ArrayList<>();
    flags.forEach(
        time ->
            all.add(
                time.isOngoing()
                    ? new FlaggedTime(time.flag(), time.from(), watermark, time.partition())
                    : time));
    if (closedUntil != Times.NONE) {
      all.add(
          new FlaggedTime(FlaggedTime.Flag.SUSPECT, Times.NONE, closedUntil, FlaggedTime.RECOVERY));
    }
    return all;
  }

  /**
   * Returns the greatest unsealed time among pending late records, as after a {@code load}. Those
   * that no load or user has vouched for may be stray.
   */
  public long newestPendingTime(Warehouse warehouse) {
    var vouched = new LongSummaryStatistics();
    var others = new TimeClusters();
    if (frontier != Times.NONE) {
      others.addBulk(frontier - 1);
    }
    var unsealed = TypedTable.between("event_time", frontier, Long.MAX_VALUE);
    warehouse
        .lateRecords()
        .scan(
            Expressions.and(Expressions.isNull("applied_by"), unsealed),
            Selection.ALL,
            row -> {
              LateRecord late = row.late();
              if (late.origin() == LateRecord.Origin.LOAD
                  || late.origin() == LateRecord.Origin.RETRY) {
                vouched.accept(late.fact().time());
              } else {
                others.add(late.fact(), late.position());
              }
            });
    return Math.max(vouched.getMax(), others.newest());
  }

  /** Returns this start with some inputs read as in a first run. */
  public FreshStart fromConfiguredStart(Set<Input> inputs) {
    Map<Input, Map<String, PartitionProgress>> kept = new HashMap<>(positions);
    kept.keySet().removeAll(inputs);
    return new FreshStart(
        warehouseId, marks, carried, kept, frontier, watermark, earliestTime, closedUntil, flags);
  }

  /** Returns the epoch that this start would begin. */
  public long epoch() {
    CommitMark last = lastCommit();
    return last == null ? 1 : last.epoch() + 1;
  }

  public long sequence() {
    CommitMark last = lastCommit();
    return last == null ? 0 : last.sequence();
  }

  public CommitLineage lineage() {
    Map<TableName, Long> planned = new EnumMap<>(TableName.class);
    marks.forEach((table, mark) -> planned.put(table, mark.sequence()));
    return new CommitLineage(warehouseId, null, null, List.of(), planned);
  }
}
