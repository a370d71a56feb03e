package io.paylake.warehouse.stream;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.ProgressRow;
import java.io.Serializable;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream without state begins, worked out from the warehouse alone. It reads again all that
 * was still open; what of that had been written is late by then, and reconcile removes the repeats.
 *
 * @param lastCommit the newest commit that any table holds, even if only half made
 * @param carried rows of a half-made commit, with which the new epoch's counts begin
 * @param positions by input and partition, the oldest open position
 * @param watermark at least every watermark up to which the join has closed
 */
public record FreshStart(
    String warehouseId,
    @Nullable CommitMark lastCommit,
    Map<Input, Counts> carried,
    Map<Input, Map<String, Long>> positions,
    long frontier,
    long watermark)
    implements Serializable {

  public static FreshStart plan(Warehouse warehouse, StreamStatus status) {
    Map<Input, Map<String, Long>> positions = new EnumMap<>(Input.class);
    long watermark = Times.NONE;
    for (ProgressRow row : status.latest().values()) {
      Map<String, Long> offsets = new HashMap<>();
      for (PartitionProgress partition : row.progress().partitions()) {
        if (partition.oldestOpenPosition() >= 0) {
          offsets.put(partition.partition(), partition.oldestOpenPosition());
        }
      }
      positions.put(row.progress().input(), offsets);
      watermark = row.progress().joinWatermark();
    }
    CommitMark lastCommit =
        StreamTable.ALL.stream()
            .map(name -> CommitMark.in(warehouse.table(name).refresh().iceberg().properties()))
            .filter(Objects::nonNull)
            .max(Comparator.comparingLong(CommitMark::sequence))
            .orElse(null);
    return new FreshStart(
        StreamStatus.idOf(warehouse),
        lastCommit,
        carried(warehouse, status),
        positions,
        warehouse.frontier().read(),
        watermark);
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

  public Map<String, Long> positions(Input input) {
    return positions.getOrDefault(input, Map.of());
  }

  /** Returns this start without its positions, so that each input is read as in a first run. */
  public FreshStart fromConfiguredStart() {
    return new FreshStart(warehouseId, lastCommit, carried, Map.of(), frontier, watermark);
  }

  /** Returns the epoch that this start would begin. */
  public long epoch() {
    return lastCommit == null ? 1 : lastCommit.epoch() + 1;
  }

  public long sequence() {
    return lastCommit == null ? 0 : lastCommit.sequence();
  }
}
