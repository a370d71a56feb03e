package io.paylake.warehouse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * One atomic change to a table: a new snapshot and new properties, made only if the properties that
 * it replaces pass the guards. The guards run again on each of Iceberg's retries.
 *
 * <p>Even a change of properties alone adds a snapshot, because a REST catalog detects a concurrent
 * commit by the current snapshot and not by the properties.
 *
 * <p>A guard's exception, {@code CommitFailedException} and {@code ValidationException} mean that
 * nothing was committed. After any other the outcome is unknown: keep the files, and read the
 * properties to find out.
 */
public final class GuardedCommit {
  private static final String FORMER = "former.";

  private final Table table;
  private final List<Consumer<Map<String, String>>> guards = new ArrayList<>();
  private final List<Consumer<TableMetadata>> fileGuards = new ArrayList<>();
  private final Map<String, String> updates = new HashMap<>();
  private final Set<String> removals = new HashSet<>();
  private final Map<String, String> summary = new HashMap<>();

  GuardedCommit(Table table) {
    this.table = table;
  }

  /** Adds a check of the table's properties, which throws to refuse the commit. */
  public GuardedCommit require(Consumer<Map<String, String>> guard) {
    guards.add(guard);
    return this;
  }

  /** Adds a check that only a commit which adds data files must pass. */
  GuardedCommit requireToAddFiles(Consumer<TableMetadata> guard) {
    fileGuards.add(guard);
    return this;
  }

  public GuardedCommit set(String property, String value) {
    updates.put(property, value);
    return this;
  }

  /**
   * Sets a property that goes with the snapshot's rows, or removes it if the value is empty. The
   * summary keeps the former value, so that whoever reverses the snapshot can restore it.
   */
  public GuardedCommit setReversibly(String property, String value) {
    describe(FORMER + property, table.properties().getOrDefault(property, ""));
    return value.isEmpty() ? remove(property) : set(property, value);
  }

  /** Returns the values that a snapshot's reversibly set properties had before it. */
  public static Map<String, String> formerProperties(Snapshot snapshot) {
    Map<String, String> former = new HashMap<>();
    snapshot
        .summary()
        .forEach(
            (key, value) -> {
              if (key.startsWith(FORMER)) {
                former.put(key.substring(FORMER.length()), value);
              }
            });
    return former;
  }

  public GuardedCommit remove(String property) {
    removals.add(property);
    return this;
  }

  /** Adds an entry to the snapshot's summary, which lasts only until the snapshot expires. */
  public GuardedCommit describe(String key, String value) {
    summary.put(key, value);
    return this;
  }

  /** Commits the properties with no change of rows. */
  public void commit() {
    append(List.of());
  }

  public void append(Collection<DataFile> files) {
    commit(
        guarded -> {
          AppendFiles append = guarded.newAppend();
          files.forEach(append::appendFile);
          return append;
        });
  }

  /** Commits the update that the function prepares on the table it is given. */
  public void commit(Function<Table, SnapshotUpdate<?>> prepare) {
    SnapshotUpdate<?> update = prepare.apply(guardedTable());
    summary.forEach(update::set);
    update.commit();
  }

  /**
   * Returns the table with the guards and properties on each commit, for a change that makes no
   * snapshot.
   */
  public Table guardedTable() {
    return new BaseTable(new Guarded(((HasTableOperations) table).operations()), table.name());
  }

  /** Runs the guards on the table as it is now, and commits nothing. */
  public void check() {
    table.refresh();
    guards.forEach(guard -> guard.accept(table.properties()));
  }

  private final class Guarded extends ForwardingOperations {
    Guarded(TableOperations delegate) {
      super(delegate);
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      guards.forEach(guard -> guard.accept(base.properties()));
      Snapshot made = next.currentSnapshot();
      if (made != null
          && base.snapshot(made.snapshotId()) == null
          && made.summary().containsKey(SnapshotSummary.ADDED_FILES_PROP)) {
        fileGuards.forEach(guard -> guard.accept(base));
      }
      super.commit(
          base,
          TableMetadata.buildFrom(next).removeProperties(removals).setProperties(updates).build());
    }
  }
}
