package io.paylake.warehouse;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.batch.Restatement;
import io.paylake.warehouse.table.Layout;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.Tasks;

/**
 * Brings the tables in line with a configuration. The settings are recorded first and marked
 * complete last, and every step between can be repeated, so any writer finishes an unfinished one.
 */
final class WarehouseSetup {
  static final String VERSION = "paylake.format-version";
  static final String COMPLETE = "paylake.complete";
  static final int FORMAT_VERSION = 4;

  /** Present in {@code seals} while a copy is committing to the tables. */
  static final String COPYING = "paylake.copying";

  static final String OWNED = "paylake.table";
  private static final Map<String, String> TABLE_PROPERTIES =
      Map.of(
          TableProperties.FORMAT_VERSION, "2",
          TableProperties.PARQUET_COMPRESSION, "zstd",
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(64L << 20),
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20",
          TableProperties.COMMIT_NUM_RETRIES, "20",
          TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "20",
          TableProperties.COMMIT_MAX_RETRY_WAIT_MS, "2000");

  private final Catalog catalog;
  private final Config config;
  private final Settings wanted;

  WarehouseSetup(Catalog catalog, Config config, Settings wanted) {
    this.catalog = catalog;
    this.config = config;
    this.wanted = wanted;
  }

  static TableIdentifier identifier(Config config, TableName table) {
    return TableIdentifier.of(
        Namespace.of(config.warehouse().namespace().split("\\.")), table.label());
  }

  /** Refuses a dimension with the name of another column. SQL engines ignore case. */
  static void checkDimensions(Config config) {
    for (TableName table : TableName.values()) {
      Set<String> seen = new HashSet<>();
      for (String column : Layout.of(table, Settings.of(config)).columns().names()) {
        if (!seen.add(column.toLowerCase(Locale.ROOT))) {
          throw new ConfigException(
              ("%s: the dimension \"%s\" has the name of another column of %s. Rename it, as in"
                      + " dimensions: {source_%2$s: %2$s}.")
                  .formatted(config.file(), column, table.label()));
        }
      }
    }
  }

  /** Refuses a {@code seals} table that this program must not use. */
  static void checkUsable(Table seals, Config config) {
    String place = Catalogs.describe(config.warehouse());
    requireOwned(seals);
    if (seals.properties().containsKey(COPYING)) {
      throw new PaylakeException(
          "The copy into %s has not finished. Run the same \"paylake copy\" again."
              .formatted(place));
    }
    String version = seals.properties().getOrDefault(VERSION, "1");
    if (Integer.parseInt(version) > FORMAT_VERSION) {
      throw new PaylakeException(
          "The warehouse in %s has format version %s, and this paylake reads up to %d. Upgrade it."
              .formatted(place, version, FORMAT_VERSION));
    }
  }

  /** Returns whether the tables have this format's columns. An earlier format lacks some. */
  static boolean isCurrent(Table seals) {
    return Integer.toString(FORMAT_VERSION).equals(seals.properties().get(VERSION));
  }

  /** Returns the {@code seals} table of a complete warehouse. */
  Table run() {
    Table seals =
        Warehouse.loadSeals(catalog, config).orElseGet(() -> loadOrCreate(TableName.SEALS));
    if (!isCurrent(seals)) {
      forEachTable(TableSchemas::renameDisplacedDimensions);
    }
    if (seals.properties().containsKey(COMPLETE)) {
      adoptRestatedSettings(seals);
    }
    Map<String, String> found = seals.properties();
    Settings stored = Settings.fromProperties(found);
    if (found.containsKey(COMPLETE)) {
      forEachTable(
          (name, table) -> new TypedTable<>(name, Layout.of(name, stored), table).requireFit());
    }
    if (stored.equals(wanted) && found.containsKey(COMPLETE) && isCurrent(seals)) {
      return seals;
    }
    if (!stored.equals(wanted)) {
      requireFit(seals, stored);
      GuardedCommit commit = new GuardedCommit(seals).remove(COMPLETE);
      wanted.toProperties().forEach(commit::set);
      commit.require(properties -> requireEither(stored, properties)).commit();
    }
    forEachTable(new TableSchemas(wanted)::align);
    new GuardedCommit(seals)
        .require(properties -> requireEither(wanted, properties))
        .set(COMPLETE, "true")
        .set(VERSION, "" + FORMAT_VERSION)
        .commit();
    return seals;
  }

  /**
   * A restate, or its undo, names the settings in its last commit, since that is to another table
   * than {@code seals}. This makes them the warehouse's.
   */
  void adoptRestatedSettings(Table seals) {
    Table corrections = loadOrCreate(TableName.CORRECTIONS);
    String json = corrections.properties().get(Restatement.SETTINGS_TO_ADOPT);
    if (json != null) {
      Settings restated = JsonUtil.parse(json, Settings::fromJson);
      forEachTable(new TableSchemas(restated)::addColumns);
      GuardedCommit commit = new GuardedCommit(seals);
      restated.toProperties().forEach(commit::set);
      commit.commit();
      forEachTable(new TableSchemas(restated)::align);
      new GuardedCommit(corrections).remove(Restatement.SETTINGS_TO_ADOPT).commit();
    }
  }

  void forEachTable(BiConsumer<TableName, Table> change) {
    Tasks.foreach(TableName.values())
        .retry(5)
        .onlyRetryOn(CommitFailedException.class)
        .stopOnFailure()
        .run(name -> change.accept(name, loadOrCreate(name)));
  }

  void requireFit(Table seals, Settings stored) {
    List<String> conflicts = wanted.conflictsWith(stored);
    if (!conflicts.isEmpty() && holdsData(seals)) {
      throw refusal(conflicts);
    }
  }

  private ConfigException refusal(List<String> conflicts) {
    return new ConfigException(
        "%s does not fit the warehouse in %s: %s. To make the stored history agree with it, stop the stream and run \"paylake restate\". Or change it back."
            .formatted(
                config.file(),
                Catalogs.describe(config.warehouse()),
                String.join("; ", conflicts)));
  }

  private void requireEither(Settings expected, Map<String, String> properties) {
    Settings actual = Settings.fromProperties(properties);
    if (!actual.equals(expected) && !actual.equals(wanted)) {
      throw new PaylakeException(
          "Another process is setting up %s with other settings. Give each its own warehouse."
              .formatted(Catalogs.describe(config.warehouse())));
    }
  }

  private boolean holdsData(Table seals) {
    return seals.properties().containsKey(Frontier.PROPERTY)
        || seals.properties().containsKey(Frontier.STREAM_ID)
        || Stream.of(
                TableName.ORDERS,
                TableName.PAYMENTS,
                TableName.FAILED_PAYMENTS,
                TableName.LATE_RECORDS)
            .map(name -> new TypedTable<>(name, Layout.of(name, wanted), loadOrCreate(name)))
            .anyMatch(table -> !table.files(Expressions.alwaysTrue()).isEmpty());
  }

  private Table loadOrCreate(TableName name) {
    TableIdentifier identifier = identifier(config, name);
    try {
      return requireOwned(catalog.loadTable(identifier));
    } catch (NoSuchTableException missing) {
      try {
        create(name, identifier);
        // Only a table that is loaded renews its credentials.
        return catalog.loadTable(identifier);
      } catch (AlreadyExistsException | CommitFailedException | UncheckedSQLException e) {
        if (!catalog.tableExists(identifier)) {
          throw e;
        }
        return requireOwned(catalog.loadTable(identifier));
      }
    }
  }

  static Table requireOwned(Table table) {
    if (!table.properties().containsKey(OWNED)) {
      throw new ConfigException(
          "The table %s exists, but is not paylake's. Choose another warehouse.namespace."
              .formatted(table.name()));
    }
    return table;
  }

  /** Returns an empty table that exists nowhere, and takes no commit. */
  Table standIn(TableName name, Table seals) {
    PartitionSpec spec = specOf(name);
    String location = seals.location().replaceFirst("[^/]*$", name.label());
    var metadata =
        TableMetadata.newTableMetadata(spec.schema(), spec, location, Map.of(OWNED, name.label()));
    return new BaseTable(
        new StaticTableOperations(metadata, seals.io(), seals.locationProvider()),
        identifier(config, name).toString());
  }

  private PartitionSpec specOf(TableName name) {
    Layout<?> layout = Layout.of(name, wanted);
    var spec = PartitionSpec.builderFor(layout.columns().toSchema());
    if (new TableSchemas(wanted).isHourly(name)) {
      spec.hour(layout.timeColumn());
    } else if (name != TableName.SEALS && name != TableName.CORRECTIONS) {
      spec.day(layout.timeColumn());
    }
    return spec.build();
  }

  private Table create(TableName name, TableIdentifier identifier) {
    PartitionSpec spec = specOf(name);
    var builder =
        catalog
            .buildTable(identifier, spec.schema())
            .withPartitionSpec(spec)
            .withProperties(TABLE_PROPERTIES)
            .withProperty(OWNED, name.label());
    if (name == TableName.SEALS) {
      createNamespace(catalog, identifier.namespace());
      builder.withProperties(wanted.toProperties()).withProperty(VERSION, "" + FORMAT_VERSION);
    }
    if (name == TableName.ATTEMPT_METRICS) {
      builder.withProperty(Warehouse.ATTEMPTS_COUNTED_FROM, "" + endOfPayments());
    }
    return builder.create();
  }

  private long endOfPayments() {
    var payments =
        new TypedTable<>(
            TableName.PAYMENTS,
            Layout.of(TableName.PAYMENTS, wanted),
            loadOrCreate(TableName.PAYMENTS));
    return payments.files(Expressions.alwaysTrue()).stream()
        .mapToLong(file -> Times.minuteOf(payments.lastTime(file)) + Times.MINUTE)
        .max()
        .orElse(0);
  }

  static void createNamespace(Catalog catalog, Namespace namespace) {
    if (catalog instanceof SupportsNamespaces spaces && !spaces.namespaceExists(namespace)) {
      try {
        spaces.createNamespace(namespace);
      } catch (AlreadyExistsException | UncheckedSQLException e) {
        if (!spaces.namespaceExists(namespace)) {
          throw e;
        }
      }
    }
  }
}
