package io.paylake.analytics.query;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.common.config.Config;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.mapping.OtherMapping;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.views.View;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views by their bare names, at the point at which it was opened. A table's files
 * are planned when a statement first names it. It is meant for one thread.
 *
 * <p>A {@code ?} in a statement is bound to the next parameter; an {@link java.time.Instant} is a
 * time. A faulty statement throws {@link io.paylake.common.config.ConfigException}.
 */
public final class Database implements AutoCloseable {
  private final DuckDb engine;
  private final ParquetScans scans = new ParquetScans();
  private final Set<TableName> tables = EnumSet.noneOf(TableName.class);
  private final Set<View> views = EnumSet.noneOf(View.class);
  private final Set<OpenMetrics> openTables = EnumSet.noneOf(OpenMetrics.class);
  private Warehouse warehouse;
  private WarehouseSnapshot pinned;
  private Supplier<OpenFigures> open;
  private TimeSpan span = TimeSpan.ALL;
  private @Nullable Map<TableName, List<DataFile>> onlyFiles;
  private boolean tolerant;

  private Database(Warehouse warehouse, WarehouseSnapshot pinned, DuckDb engine) {
    this.warehouse = warehouse;
    this.pinned = pinned;
    this.engine = engine;
    this.open = () -> pinned.openFigures().orElse(OpenFigures.NONE);
  }

  /** Reads a warehouse that {@link io.paylake.warehouse.FollowedWarehouse} has fixed. */
  public static Database over(Warehouse fixed) {
    return new Database(fixed, pinAll(fixed), DuckDb.start(fixed.settings().timeZone()));
  }

  /**
   * Turns to another fixed state of the warehouse, without limits. Tables that statements have made
   * stay.
   */
  public void moveTo(Warehouse fixed, OpenFigures figures) {
    if (!fixed.settings().equals(settings())) {
      engine.useZone(fixed.settings().timeZone());
    }
    warehouse = fixed;
    pinned = pinAll(fixed);
    open = () -> figures;
    views.clear();
    openTables.clear();
    span = TimeSpan.ALL;
    onlyFiles = null;
    forgetTables();
  }

  private static WarehouseSnapshot pinAll(Warehouse warehouse) {
    return WarehouseSnapshot.of(warehouse, EnumSet.allOf(TableName.class));
  }

  private void forgetTables() {
    tables.clear();
    scans.release();
  }

  /** Opens the warehouse for any statements. */
  public static Database open(Config config) {
    return open(config, EnumSet.allOf(TableName.class), WarehouseSnapshot.LATEST);
  }

  /** Opens only the tables that one statement needs, and those for {@link #pendingRecords()}. */
  public static Database openFor(Config config, String sql) {
    return openFor(config, sql, WarehouseSnapshot.LATEST);
  }

  /** Opens those tables as they were at a time on the wall clock. */
  public static Database openFor(Config config, String sql, long asOf) {
    Set<TableName> needed = ReferencedTables.of(sql).tables();
    needed.add(TableName.LATE_RECORDS);
    needed.add(TableName.CORRECTIONS);
    return open(config, needed, asOf);
  }

  private static Database open(Config config, Set<TableName> names, long asOf) {
    // Unpacking DuckDB takes about as long as loading the catalog.
    var driver = CompletableFuture.runAsync(DuckDb::loadDriver);
    Warehouse warehouse = Warehouse.open(config);
    try {
      WarehouseSnapshot pinned = WarehouseSnapshot.of(warehouse, names, asOf);
      driver.join();
      return new Database(warehouse, pinned, DuckDb.start(warehouse.settings().timeZone()));
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }

  public Settings settings() {
    return warehouse.settings();
  }

  public WarehouseSnapshot pinned() {
    return pinned;
  }

  /** From now on, the fact tables hold only this event time, and their other files go unread. */
  public void limitTo(TimeSpan eventTime) {
    span = eventTime;
    tables.removeIf(TableName::isFact);
  }

  /** From now on, each table holds just the rows of these files, and the other tables none. */
  public void limitTo(Map<TableName, List<DataFile>> files) {
    onlyFiles = files;
    forgetTables();
  }

  /**
   * Has the tables that statements name from now on read without their lost files, and with the
   * rows that another engine has deleted. That gives no exact answer, and is for a report that
   * names those faults itself.
   */
  public void tolerateFaults() {
    tolerant = true;
  }

  /** Runs a statement, whose rows are computed as they are read. Close them before the next. */
  public ResultRows stream(String sql, Object... parameters) {
    define(ReferencedTables.of(sql));
    return engine.run(sql, parameters);
  }

  public List<ResultRow> rows(String sql, Object... parameters) {
    List<ResultRow> all = new ArrayList<>();
    try (ResultRows rows = stream(sql, parameters)) {
      for (ResultRow row = rows.next(); row != null; row = rows.next()) {
        all.add(row);
      }
    }
    return all;
  }

  /** Returns the row of a statement that gives exactly one. */
  public ResultRow row(String sql, Object... parameters) {
    List<ResultRow> rows = rows(sql, parameters);
    if (rows.size() != 1) {
      throw new IllegalStateException(rows.size() + " rows instead of one from " + sql);
    }
    return rows.get(0);
  }

  /** Returns the first column of the only row, as for {@code SELECT count(*)}. */
  public long number(String sql, Object... parameters) {
    ResultRow row = row(sql, parameters);
    return row.number(row.columns().get(0));
  }

  /** Returns each row as its values joined by commas, a null being empty. */
  public List<String> lines(String sql, Object... parameters) {
    return rows(sql, parameters).stream().map(row -> String.join(",", row.texts())).toList();
  }

  public void execute(String sql, Object... parameters) {
    stream(sql, parameters).close();
  }

  /** Returns the number of late records that reconcile has not applied, deferred updates aside. */
  public long pendingRecords() {
    var pending = pinned.files(TableName.LATE_RECORDS, Expressions.isNull("applied_by"));
    if (pending.isEmpty()) {
      return 0;
    }
    String scan = scans.of(pinned.table(TableName.LATE_RECORDS), pending);
    try (ResultRows rows =
        engine.run(
            "SELECT count(*) FILTER (applied_by IS NULL AND origin <> 'update') n FROM ("
                + scan
                + ")")) {
      ResultRow row = rows.next();
      return row == null ? 0 : row.number("n");
    }
  }

  /** Makes a name, from now on, stand for some files of a table. */
  public void define(String name, TableName table, List<DataFile> files) {
    createView(name, scans.of(pinned.table(table), files));
    if (name.equals(table.label())) {
      tables.add(table);
    }
  }

  private void define(ReferencedTables needs) {
    for (TableName table : needs.tables()) {
      if (!tables.contains(table)) {
        TimeSpan kept = table.isFact() ? span : TimeSpan.ALL;
        String time = pinned.table(table).layout().timeColumn();
        String scan = scans.of(pinned.table(table), filesOf(table, kept.filter(time)));
        createView(table.label(), "FROM (" + scan + ") WHERE " + kept.sql(time));
        tables.add(table);
      }
    }
    for (OpenMetrics table : needs.open()) {
      if (!openTables.contains(table)) {
        table.define(engine, settings(), open.get());
        openTables.add(table);
      }
    }
    for (View view : needs.views()) {
      if (views.add(view)) {
        createView(
            view.label(),
            view.sql(settings().rules(), view == View.HOURS ? otherMappings() : List.of()));
      }
    }
  }

  /**
   * Returns the time that is stored under another mapping than the configured one. It needs the
   * tables of {@code hours}.
   */
  public List<OtherMapping> otherMappings() {
    return new MappingHistory(pinned.table(TableName.SEALS), pinned.table(TableName.CORRECTIONS))
        .othersThan(warehouse.config());
  }

  /**
   * Has {@code late_records} hold no file whose records are all applied. The view {@code hours}
   * needs no more.
   */
  public void limitToPending() {
    TableName late = TableName.LATE_RECORDS;
    define(late.label(), late, filesOf(late, Expressions.isNull("applied_by")));
  }

  private List<DataFile> filesOf(TableName name, Expression filter) {
    if (onlyFiles != null) {
      return onlyFiles.getOrDefault(name, List.of());
    }
    TypedTable<?> table = pinned.table(name);
    return tolerant
        ? table.files(filter).stream()
            .filter(file -> LostFile.bySize(table, file).isEmpty())
            .toList()
        : pinned.settledFiles(name, filter);
  }

  private void createView(String name, String select) {
    engine.run("CREATE OR REPLACE VIEW " + DUCKDB.name(name) + " AS " + select).close();
  }

  @Override
  public void close() {
    forgetTables();
    try {
      engine.close();
    } finally {
      warehouse.close();
    }
  }
}
