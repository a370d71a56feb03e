package io.paylake.warehouse.views;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.OpenFiguresFiles;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Tables held at one point. They are loaded in the reverse of the order in which writers commit, so
 * the data holds at least what {@code seals}, {@code progress} and {@code corrections} say of it.
 * Commits of the stream that {@code progress} does not have yet are then left out, unless a batch
 * run has committed on top of them.
 */
public final class WarehouseSnapshot {
  public static final List<TableName> LOAD_ORDER =
      List.of(
          TableName.SEALS,
          TableName.PROGRESS,
          TableName.CORRECTIONS,
          TableName.LATE_RECORDS,
          TableName.REJECTS,
          TableName.ORDER_METRICS,
          TableName.ORDERS,
          TableName.ATTEMPT_METRICS,
          TableName.PAYMENTS,
          TableName.FAILED_PAYMENTS);

  private final Map<TableName, TypedTable<?>> tables = new EnumMap<>(TableName.class);

  /** The time that stands for the tables as they are now. */
  public static final long LATEST = Long.MAX_VALUE;

  private final long asOf;

  private WarehouseSnapshot(long asOf) {
    this.asOf = asOf;
  }

  /** Pins the given tables, and {@code progress}. Later commits do not show. */
  public static WarehouseSnapshot of(Warehouse warehouse, Set<TableName> names) {
    return of(warehouse, names, LATEST);
  }

  /** Pins them as they were at a time on the wall clock. */
  public static WarehouseSnapshot of(Warehouse warehouse, Set<TableName> names, long asOf) {
    var pinned = new WarehouseSnapshot(asOf);
    for (TableName name : LOAD_ORDER) {
      if (names.contains(name) || name == TableName.PROGRESS) {
        pinned.tables.put(name, warehouse.load(name));
      }
    }
    return pinned;
  }

  public TypedTable<?> table(TableName name) {
    return Objects.requireNonNull(tables.get(name), () -> name.label() + " is not pinned");
  }

  /** Returns the number of the stream's last commit that reached {@code progress}. */
  public long streamSequence() {
    Table progress = table(TableName.PROGRESS).iceberg();
    if (asOf != LATEST) {
      Snapshot last = committedBy(TableName.PROGRESS);
      if (last == null) {
        return 0;
      }
      for (Snapshot each : SnapshotUtil.ancestorsOf(last.snapshotId(), progress::snapshot)) {
        if (each.summary().containsKey(CommitMark.PROPERTY)) {
          return CommitMark.sequenceIn(each.summary());
        }
      }
    }
    return CommitMark.sequenceIn(progress.properties());
  }

  /** Returns what the stream held open at that commit, as long as it is one of its newest. */
  public Optional<OpenFigures> openFigures() {
    return asOf == LATEST
        ? new OpenFiguresFiles(table(TableName.PROGRESS)).read()
        : Optional.empty();
  }

  /** Returns the snapshot to read, or null for a table that is still empty. */
  public @Nullable Snapshot snapshot(TableName name) {
    Table table = table(name).iceberg();
    Snapshot snapshot = committedBy(name);
    while (snapshot != null && isUnfinished(snapshot.summary())) {
      Long parent = snapshot.parentId();
      if (History.breaksOffAt(snapshot, table)) {
        break;
      }
      snapshot = parent == null ? null : table.snapshot(parent);
    }
    return snapshot;
  }

  /** Returns whether the snapshot to read holds a commit that {@code progress} does not have. */
  public boolean isAhead(TableName name) {
    Table table = table(name).iceberg();
    Snapshot snapshot = snapshot(name);
    if (snapshot == null || !isUnfinished(table.properties())) {
      return false;
    }
    for (Snapshot each : SnapshotUtil.ancestorsOf(snapshot.snapshotId(), table::snapshot)) {
      if (isUnfinished(each.summary())) {
        return true;
      }
    }
    return snapshot.equals(table.currentSnapshot());
  }

  private boolean isUnfinished(Map<String, String> marked) {
    return CommitMark.sequenceIn(marked) > streamSequence();
  }

  private @Nullable Snapshot committedBy(TableName name) {
    Table table = table(name).iceberg();
    Snapshot snapshot = table.currentSnapshot();
    while (snapshot != null && snapshot.timestampMillis() > asOf) {
      Long parent = snapshot.parentId();
      if (History.breaksOffAt(snapshot, table)) {
        throw new PaylakeException(
            "The snapshot of %s at %s has expired, or the catalog does not show it. Give a time from %s on."
                .formatted(
                    name.label(), Times.format(asOf), Times.format(snapshot.timestampMillis())));
      }
      snapshot = parent == null ? null : table.snapshot(parent);
    }
    return snapshot;
  }

  public List<DataFile> files(TableName name, Expression filter) {
    table(name).requireColumns();
    return table(name).files(snapshot(name), filter);
  }

  /**
   * Returns the files as they are without the commits of a batch run that is under way or has died,
   * where the tables still show that. Records that the run queued go too. It needs {@code
   * corrections} pinned.
   */
  public List<DataFile> settledFiles(TableName name, Expression filter) {
    TypedTable<?> corrections = table(TableName.CORRECTIONS);
    String unfinished = corrections.property(Rollback.UNFINISHED);
    if (unfinished == null
        || asOf != LATEST
        || corrections.property(Rollback.UNDOING) != null
        || !Rollback.isInSight(RunId.parse(unfinished), corrections, table(name))) {
      return files(name, filter);
    }
    Table table = table(name).iceberg();
    Map<String, DataFile> files = new HashMap<>();
    files(name, Expressions.alwaysTrue()).forEach(file -> files.put(file.location(), file));
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      String maker = snapshot.summary().get(RunId.SUMMARY);
      if (maker != null && RunId.parse(maker).number() >= RunId.parse(unfinished).number()) {
        var changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        changes.addedDataFiles().forEach(file -> files.remove(file.location()));
        changes.removedDataFiles().forEach(file -> files.put(file.location(), file));
      }
    }
    return new ArrayList<>(files.values());
  }
}
