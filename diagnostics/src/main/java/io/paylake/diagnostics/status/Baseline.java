package io.paylake.diagnostics.status;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Selection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;

/** Finds a commit shortly before the last, against which rates and stalls are measured. */
final class Baseline {
  private static final long SHORTEST_SPAN = 3_000;

  private Baseline() {}

  /** Returns a span in which a healthy watermark must have moved, even past a silent partition. */
  static long spanMillis(Config config) {
    long idleAfter =
        config.blocks().stream()
            .mapToLong(block -> block.watermark().idleAfterMillis())
            .max()
            .orElse(0);
    return Math.max(SHORTEST_SPAN, 2 * (idleAfter + config.checkpoints().intervalMillis()));
  }

  /** Returns the newest commit that is a span old, or failing that the oldest since then. */
  static Map<Input, ProgressRow> read(Warehouse warehouse, Config config, StreamStatus stream) {
    Map<Input, ProgressRow> rows = new EnumMap<>(Input.class);
    ProgressRow last = stream.latest().values().stream().findAny().orElse(null);
    if (last == null) {
      return rows;
    }
    long target = last.committedAt() - spanMillis(config);
    long from = target - spanMillis(config);
    TypedTable<ProgressRow> table = warehouse.progress();
    Comparator<ProgressRow> best = nearestBefore(target, ProgressRow::committedAt);
    table.files(TypedTable.between("committed_at", from, Long.MAX_VALUE)).stream()
        .min(nearestBefore(target, table::firstTime))
        .ifPresent(
            file ->
                table.read(
                    file,
                    Selection.between(from, Long.MAX_VALUE),
                    row -> {
                      if (row.epoch() == last.epoch()) {
                        rows.merge(row.progress().input(), row, BinaryOperator.minBy(best));
                      }
                    }));
    return rows;
  }

  private static <T> Comparator<T> nearestBefore(long target, ToLongFunction<T> time) {
    return Comparator.<T, Boolean>comparing(each -> time.applyAsLong(each) > target)
        .thenComparingLong(each -> Math.abs(time.applyAsLong(each) - target));
  }
}
