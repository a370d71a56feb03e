package io.paylake.warehouse.upkeep;

import io.paylake.common.config.Config;
import io.paylake.common.config.RetentionConfig;
import io.paylake.warehouse.ForeignChanges;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * One round of upkeep. Each step is guarded by the batch lock; the stream may be running, since it
 * only appends. Each commit stands alone, so a round may stop anywhere, and a step that fails holds
 * up no other.
 */
public final class Upkeep {

  private final WarehouseSnapshot pinned;
  private final RetentionConfig retention;
  private final BatchLock lock;
  private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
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

  private Upkeep(WarehouseSnapshot pinned, RetentionConfig retention, BatchLock lock, long now) {
    this.pinned = pinned;
    this.retention = retention;
    this.lock = lock;
    this.now = now;
  }

  /** Throws the first failure, once all other steps are done. */
  public static Result run(Warehouse warehouse, Config config, BatchLock lock, long now) {
    WarehouseSnapshot pinned = WarehouseSnapshot.of(warehouse, EnumSet.allOf(TableName.class));
    var upkeep = new Upkeep(pinned, config.retention(), lock, now);
    upkeep.attempt(
        () -> {
          warehouse.writeSuccessMarkers();
          return Result.NONE;
        },
        Result.NONE);
    var retention = new Retention(pinned, config.retention(), warehouse.settings().rules(), now);
    var orphans =
        new OrphanFiles(OrphanFiles.cutoff(pinned, config.retention().orphansMillis(), now));
    // Every table's work is decided before any commit moves a pinned table on.
    List<Supplier<Result>> tasks =
        EnumSet.allOf(TableName.class).stream()
            .map(name -> upkeep.plan(pinned.table(name), retention, orphans))
            .toList();
    Result result = tasks.parallelStream().map(Supplier::get).reduce(Result.NONE, Result::plus);
    if (!upkeep.failures.isEmpty()) {
      throw upkeep.failures.remove();
    }
    return result;
  }

  private Supplier<Result> plan(TypedTable<?> table, Retention policy, OrphanFiles orphans) {
    Supplier<Result> rewrite = attempt(() -> planRewrite(table, policy), () -> Result.NONE);
    var expiry = new SnapshotExpiry(table, pinned.streamSequence(), retention, lock, now);
    return () -> {
      Result rewritten = attempt(rewrite, Result.NONE);
      long expired = attempt(expiry::run, 0L);
      long removed = attempt(() -> orphans.remove(table.iceberg(), lock.newCommit(table)), 0L);
      return rewritten.plus(new Result(0, 0, 0, expired, removed));
    };
  }

  private <T> Supplier<Result> planRewrite(TypedTable<T> table, Retention policy) {
    // A recovery may take back a commit that the stream left unfinished, so its files must stay.
    List<DataFile> files =
        pinned.isAhead(table.name())
            ? List.of()
            : pinned.files(table.name(), Expressions.alwaysTrue());
    new ForeignChanges(table).requireRewritable(files);
    var rowExpiry = new RowExpiry<>(table, policy.ruleFor(table), lock);
    return () -> {
      RowExpiry.Outcome aged = rowExpiry.run(files);
      return new Compaction<>(table, lock)
          .run(aged.files())
          .plus(new Result(0, 0, aged.rows(), 0, 0));
    };
  }

  private <T> T attempt(Supplier<T> step, T ifFailed) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      failures.add(e);
      return ifFailed;
    }
  }
}
