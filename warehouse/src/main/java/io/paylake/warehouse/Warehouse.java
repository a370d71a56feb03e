package io.paylake.warehouse;

import io.paylake.common.PaylakeException;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.config.Config;
import io.paylake.warehouse.batch.Restatement;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Layout;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Seal;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The catalog and its tables, each loaded on first use. It is meant for one thread. */
public final class Warehouse implements AutoCloseable {
  /**
   * The property of {@code attempt_metrics} with the time from which it counts every payment.
   * Earlier ones were stored before the table existed, and are counted only once their hours are
   * judged again.
   */
  public static final String ATTEMPTS_COUNTED_FROM = "paylake.counted-from";

  private final Config config;
  private final Catalog catalog;
  private final Settings settings;
  private final Set<String> passedOver;
  private final Map<TableName, TypedTable<?>> tables = new EnumMap<>(TableName.class);

  /** Empty, unless it is {@linkplain #fixedAt fixed}. */
  private final Map<TableName, Table> fixed = new EnumMap<>(TableName.class);

  private Warehouse(Config config, Catalog catalog, Table seals) {
    this(
        config,
        catalog,
        seals,
        Settings.fromProperties(seals.properties()),
        ConcurrentHashMap.newKeySet());
  }

  private Warehouse(
      Config config, Catalog catalog, Table seals, Settings settings, Set<String> passedOver) {
    this.passedOver = passedOver;
    this.config = config;
    this.catalog = catalog;
    this.settings = settings;
    tables.put(
        TableName.SEALS,
        new TypedTable<>(TableName.SEALS, Layout.of(TableName.SEALS, settings), seals, passedOver));
  }

  /** Opens an existing warehouse, whatever its settings, and changes nothing. */
  public static Warehouse open(Config config) {
    return open(config, Map.of());
  }

  static Warehouse open(Config config, Map<String, String> catalogDefaults) {
    return find(config, catalogDefaults)
        .orElseThrow(
            () ->
                new PaylakeException(
                    "There is no warehouse in %s yet. \"paylake run\" or \"paylake load\" creates it."
                        .formatted(Catalogs.describe(config.warehouse()))));
  }

  /** Like {@link #open}, but empty when there is none. */
  public static Optional<Warehouse> find(Config config) {
    return find(config, Map.of());
  }

  private static Optional<Warehouse> find(Config config, Map<String, String> catalogDefaults) {
    if (Catalogs.isMissing(config.warehouse())) {
      return Optional.empty();
    }
    Catalog catalog = Catalogs.connect(config.warehouse(), catalogDefaults);
    Optional<Warehouse> found = Optional.empty();
    try {
      found =
          loadSeals(catalog, config)
              .filter(seals -> seals.properties().containsKey(WarehouseSetup.COMPLETE))
              .map(seals -> new Warehouse(config, catalog, seals));
      return found;
    } finally {
      if (found.isEmpty()) {
        close(catalog);
      }
    }
  }

  /**
   * Opens the warehouse for a writer, creating it, upgrading its format or adding new dimensions if
   * need be.
   *
   * @throws io.paylake.common.config.ConfigException if it holds data stored under other settings
   */
  public static Warehouse openForWriting(Config config) {
    WarehouseSetup.checkDimensions(config);
    return setUp(config, Settings.of(config));
  }

  /**
   * Opens an existing warehouse for a writer that goes by the stored settings, whatever the
   * configuration has.
   */
  public static Warehouse openAsStored(Config config) {
    Settings stored;
    try (Warehouse found = open(config)) {
      found.adoptRestatedSettings();
      stored = Settings.fromProperties(found.seals().iceberg().properties());
    }
    return setUp(config, stored);
  }

  private static Warehouse setUp(Config config, Settings settings) {
    Catalog catalog = Catalogs.connect(config.warehouse());
    try {
      return new Warehouse(config, catalog, new WarehouseSetup(catalog, config, settings).run());
    } catch (RuntimeException e) {
      close(catalog);
      throw e;
    }
  }

  /**
   * Opens the warehouse as it is, or creates it. A second stream must be turned away before its
   * settings can change the first one's tables.
   */
  public static Warehouse openOrCreate(Config config) {
    return find(config).orElseGet(() -> openForWriting(config));
  }

  /** Returns the settings under which the data is stored. */
  public Settings settings() {
    return settings;
  }

  /** Returns whether it has this paylake's format. Any writer upgrades it. */
  public boolean hasCurrentFormat() {
    return WarehouseSetup.isCurrent(seals().iceberg());
  }

  /**
   * Returns whether {@link #openForWriting} would have nothing to change or to refuse for this
   * configuration.
   */
  public boolean isSetUp() {
    return hasCurrentFormat()
        && settings.equals(Settings.of(config))
        && corrections().property(Restatement.SETTINGS_TO_ADOPT) == null
        && Stream.of(TableName.values()).allMatch(name -> load(name).misfits().isEmpty());
  }

  /**
   * Returns the same tables, read and written under the configuration's settings. It is closed with
   * this one.
   */
  public Warehouse asConfigured() {
    WarehouseSetup.checkDimensions(config);
    return new Warehouse(config, catalog, seals().iceberg(), Settings.of(config), passedOver);
  }

  /** Returns the same warehouse with these as all its tables. It is closed with this one. */
  Warehouse fixedAt(Map<TableName, Table> states) {
    Table seals = Objects.requireNonNull(states.get(TableName.SEALS));
    WarehouseSetup.checkUsable(seals, config);
    var warehouse = new Warehouse(config, catalog, seals);
    warehouse.fixed.putAll(states);
    states.keySet().forEach(warehouse::table);
    return warehouse;
  }

  /** Adds the columns that the tables lack under this one's settings. */
  public void addColumns() {
    new WarehouseSetup(catalog, config, settings)
        .forEachTable(new TableSchemas(settings)::addColumns);
    tables.keySet().retainAll(Set.of(TableName.SEALS));
  }

  /** Records the settings that a finished restate or undo has named, if one has. */
  public void adoptRestatedSettings() {
    new WarehouseSetup(catalog, config, settings)
        .adoptRestatedSettings(seals().refresh().iceberg());
  }

  public Config config() {
    return config;
  }

  /** Throws what {@link #openForWriting} would for this configuration, but changes nothing. */
  public void requireFit(Config config) {
    Stream.of(TableName.values()).forEach(name -> table(name).requireFit());
    new WarehouseSetup(catalog, config, Settings.of(config))
        .requireFit(seals().iceberg(), settings);
  }

  /** Names the warehouse for a message. */
  public String describe() {
    return Catalogs.describe(config.warehouse());
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Returns the properties by which another engine finds the catalog. They may be secret. */
  public Map<String, String> catalogProperties() {
    return Catalogs.properties(config.warehouse());
  }

  public Namespace namespace() {
    return WarehouseSetup.identifier(config, TableName.SEALS).namespace();
  }

  /** Returns the least event time of a stored order or payment, or {@code Long.MAX_VALUE}. */
  public long earliestTime() {
    return recordTables().stream()
        .flatMap(table -> table.files(Expressions.alwaysTrue()).stream().map(table::firstTime))
        .reduce(Long.MAX_VALUE, Math::min);
  }

  public Frontier frontier() {
    return new Frontier(this);
  }

  /** Writes the {@code _SUCCESS} markers that are due, if they are switched on. */
  public void writeSuccessMarkers() {
    if (config.warehouse().successMarkers()) {
      new SuccessMarkers(seals(), corrections()).writeMissing();
    }
  }

  public TypedTable<?> table(TableName name) {
    return tables.computeIfAbsent(name, this::load);
  }

  /** Returns a handle of its own, which another thread may use. */
  public TypedTable<?> load(TableName name) {
    return new TypedTable<>(name, Layout.of(name, settings), loadTable(name), passedOver);
  }

  /** Until a writer upgrades a warehouse, the tables that it lacks read as empty. */
  Table loadTable(TableName name) {
    if (fixed.containsKey(name)) {
      return fixed.get(name);
    }
    try {
      return catalog.loadTable(WarehouseSetup.identifier(config, name));
    } catch (NoSuchTableException e) {
      if (hasCurrentFormat() || !name.isNewerThanFormatOne()) {
        throw e;
      }
      return new WarehouseSetup(catalog, config, settings).standIn(name, seals().iceberg());
    }
  }

  /** From now on, the tables show through this object as if they did not have a file. */
  void passOver(DataFile file) {
    passedOver.add(file.location());
  }

  /** Brings back the columns that another engine has dropped or redefined, and names them. */
  public static List<String> restoreColumns(Config config) {
    List<String> restored = new ArrayList<>();
    try (Warehouse warehouse = open(config)) {
      for (TableName name : TableName.values()) {
        new TableSchemas(warehouse.settings)
            .restoreColumns(name, warehouse.table(name).iceberg())
            .forEach(column -> restored.add(name.label() + "." + column));
      }
    }
    return restored;
  }

  public TypedTable<Verdict> orders() {
    return typed(TableName.ORDERS);
  }

  public TypedTable<PaymentRow> payments() {
    return typed(TableName.PAYMENTS);
  }

  public TypedTable<PaymentRow> failedPayments() {
    return typed(TableName.FAILED_PAYMENTS);
  }

  /** Returns {@code payments} and {@code failed_payments}. */
  public List<TypedTable<PaymentRow>> attemptTables() {
    return List.of(payments(), failedPayments());
  }

  /** Returns those two and {@code orders}. */
  public List<TypedTable<?>> recordTables() {
    return List.of(orders(), payments(), failedPayments());
  }

  public TypedTable<AttemptMetrics> attemptMetrics() {
    return typed(TableName.ATTEMPT_METRICS);
  }

  public TypedTable<MinuteMetrics> metrics() {
    return typed(TableName.ORDER_METRICS);
  }

  public TypedTable<LateRow> lateRecords() {
    return typed(TableName.LATE_RECORDS);
  }

  public TypedTable<RejectRow> rejects() {
    return typed(TableName.REJECTS);
  }

  public TypedTable<ProgressRow> progress() {
    return typed(TableName.PROGRESS);
  }

  public TypedTable<Correction> corrections() {
    return typed(TableName.CORRECTIONS);
  }

  public TypedTable<Seal> seals() {
    return typed(TableName.SEALS);
  }

  @Override
  public void close() {
    if (fixed.isEmpty()) {
      close(catalog);
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As in Layout.of.
  private <T> TypedTable<T> typed(TableName name) {
    return (TypedTable<T>) table(name);
  }

  /** Loads {@code seals}, which holds the warehouse's own properties, and checks it. */
  static Optional<Table> loadSeals(Catalog catalog, Config config) {
    Table seals;
    try {
      seals = catalog.loadTable(WarehouseSetup.identifier(config, TableName.SEALS));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    } catch (NotFoundException e) {
      throw moved(config, e.getMessage());
    }
    WarehouseSetup.checkUsable(seals, config);
    if (Catalogs.isEmbedded(config.warehouse()) && !isInside(seals, config)) {
      throw moved(config, "its tables are in " + seals.location());
    }
    return Optional.of(seals);
  }

  private static boolean isInside(Table table, Config config) {
    try {
      Path folder = Catalogs.folder(config.warehouse()).toRealPath();
      Path location = LocalFileIO.pathOf(table.location());
      return Files.exists(location) && location.toRealPath().startsWith(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static PaylakeException moved(Config config, @Nullable String sign) {
    return new PaylakeException(
        ("The warehouse in %s was moved or copied, or has lost files (%s). Iceberg records absolute"
                + " paths, so put it back where it was created, and move it with \"paylake copy\".")
            .formatted(Catalogs.describe(config.warehouse()), sign));
  }

  static void close(Catalog catalog) {
    if (catalog instanceof Closeable closeable) {
      try {
        closeable.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
