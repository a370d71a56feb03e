package io.paylake.warehouse.upkeep;

import io.paylake.common.config.Config;
import io.paylake.common.config.RetentionConfig;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.EnumSet;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * One round of upkeep. The caller holds the batch lock; the stream may be running, since it only
 * appends. Each commit stands alone, so a round may stop anywhere.
 */
public final class Upkeep {

  private final WarehouseSnapshot pinned;
  private final RetentionConfig retention;
  private final String runId;
  private final long now;

  /** What a round did, over all tables. */
  public record Result(
      long filesCompacted,
      long filesWritten,
      long rowsAgedOut,
      long snapshotsExpired,
      long orphansRemoved) {
    public static final Result NONE = new Result(0, 0, 0, 0, 0);

    Result plus(Result other) {
      return new Result(
          filesCompacted + other.filesCompacted,
          filesWritten + other.filesWritten,
          rowsAgedOut + other.rowsAgedOut,
          snapshotsExpired + other.snapshotsExpired,
          orphansRemoved + other.orphansRemoved);
    }
  }

  private Upkeep(WarehouseSnapshot pinned, RetentionConfig retention, String runId, long now) {
    this.pinned = pinned;
    this.retention = retention;
    this.runId = runId;
    this.now = now;
  }

  public static Result run(Warehouse warehouse, Config config, String runId, long now) {
    warehouse.writeSuccessMarkers();
    WarehouseSnapshot pinned = WarehouseSnapshot.of(warehouse, EnumSet.allOf(TableName.class));
    var upkeep = new Upkeep(pinned, config.retention(), runId, now);
    var retention = new Retention(pinned, config.retention(), warehouse.settings().rules(), now);
    var orphans =
        new OrphanFiles(OrphanFiles.cutoff(pinned, config.retention().orphansMillis(), now));
    // Every table's work is decided before any commit moves a pinned table on.
    List<Task> tasks =
        EnumSet.allOf(TableName.class).stream()
            .map(name -> upkeep.plan(pinned.table(name), retention, orphans))
            .toList();
    return tasks.parallelStream().map(Task::run).reduce(Result.NONE, Result::plus);
  }

  private <T> Task plan(TypedTable<T> table, Retention policy, OrphanFiles orphans) {
    // A recovery may take back a commit that the stream left unfinished, so its files must stay.
    List<DataFile> files =
        pinned.isAhead(table.name())
            ? List.of()
            : pinned.files(table.name(), Expressions.alwaysTrue());
    var rowExpiry = new RowExpiry<>(table, policy.ruleFor(table), runId);
    var expiry = new SnapshotExpiry(table, pinned.streamSequence(), retention, runId, now);
    return () -> {
      RowExpiry.Outcome aged = rowExpiry.run(files);
      Result compacted = new Compaction<>(table, runId).run(aged.files());
      long expired = expiry.run();
      return compacted.plus(
          new Result(0, 0, aged.rows(), expired, orphans.remove(table.iceberg())));
    };
  }

  private interface Task {
    Result run();
  }
}
