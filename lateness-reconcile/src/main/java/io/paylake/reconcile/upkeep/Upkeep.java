package io.paylake.reconcile.upkeep;

import io.paylake.common.config.Config;
import io.paylake.common.config.RetentionConfig;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.Pin;
import java.util.EnumSet;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * One round of upkeep. The caller holds the batch lease; the stream may be running, since it only
 * appends. Each commit stands alone, so a round may stop anywhere.
 */
public final class Upkeep {
  static final String RUN = "paylake.run";

  private final Pin pin;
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

  private Upkeep(Pin pin, RetentionConfig retention, String runId, long now) {
    this.pin = pin;
    this.retention = retention;
    this.runId = runId;
    this.now = now;
  }

  public static Result run(Warehouse warehouse, Config config, String runId, long now) {
    warehouse.writeSuccessMarkers();
    Pin pin = Pin.of(warehouse, EnumSet.allOf(TableName.class));
    var upkeep = new Upkeep(pin, config.retention(), runId, now);
    var retention = new Retention(pin, config.retention(), warehouse.settings().rules(), now);
    var orphans = new Orphans(Orphans.cutoff(pin, config.retention().orphansMillis(), now));
    // Every table's work is decided before any commit moves a pinned table on.
    List<Task> tasks =
        EnumSet.allOf(TableName.class).stream()
            .map(name -> upkeep.plan(pin.table(name), retention, orphans))
            .toList();
    return tasks.parallelStream().map(Task::run).reduce(Result.NONE, Result::plus);
  }

  private <T> Task plan(TypedTable<T> table, Retention policy, Orphans orphans) {
    // A recovery may take back a commit that the stream left unfinished, so its files must stay.
    List<DataFile> files =
        pin.isAhead(table.name()) ? List.of() : pin.files(table.name(), Expressions.alwaysTrue());
    var ageing = new Ageing<>(table, policy.ruleFor(table), runId);
    var expiry = new Expiry(table, pin.streamSequence(), retention, runId, now);
    return () -> {
      Ageing.Outcome aged = ageing.run(files);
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
