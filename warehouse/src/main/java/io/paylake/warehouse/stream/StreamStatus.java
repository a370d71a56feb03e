package io.paylake.warehouse.stream;

import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Selection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The stream as the warehouse last heard of it.
 *
 * @param lastCommit the last commit that reached {@code progress}
 * @param latest that commit's row for each input; empty before the first
 * @param heartbeat null after a clean stop; expired after a crash, or while commits stall
 * @param silent the partitions whose outage goes on
 */
public record StreamStatus(
    @Nullable CommitMark lastCommit,
    Map<Input, ProgressRow> latest,
    @Nullable StreamHeartbeat heartbeat,
    List<String> silent) {

  public static StreamStatus read(Warehouse warehouse) {
    TypedTable<ProgressRow> progress = warehouse.progress().refresh();
    Map<String, String> properties = progress.iceberg().properties();
    CommitMark mark = CommitMark.in(properties);
    Map<Input, ProgressRow> latest = new EnumMap<>(Input.class);
    if (mark != null) {
      progress.scan(
          Expressions.equal("sequence", mark.sequence()),
          Selection.ALL,
          row -> {
            if (row.sequence() == mark.sequence()) {
              latest.put(row.progress().input(), row);
            }
          });
    }
    return new StreamStatus(
        mark,
        latest,
        StreamHeartbeat.in(properties),
        OpenFlags.in(properties).stream()
            .filter(FlaggedTime::isOngoing)
            .map(FlaggedTime::partition)
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .toList());
  }

  /** Returns an id that a warehouse keeps for life, and shares with no other. */
  public static String idOf(Warehouse warehouse) {
    return warehouse.seals().iceberg().uuid().toString();
  }

  public boolean isRunning(long now) {
    return heartbeat != null && now < heartbeat.expiresAt();
  }

  /** Returns an input's totals in an epoch, which are zero unless it is the current one. */
  public Counts counts(Input input, long epoch) {
    ProgressRow row = latest.get(input);
    return row == null || row.epoch() != epoch ? Counts.ZERO : row.progress().counts();
  }
}
