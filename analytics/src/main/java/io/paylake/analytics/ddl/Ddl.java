package io.paylake.analytics.ddl;

import static java.util.stream.Collectors.joining;

import io.paylake.analytics.catalog.ReadOnlyCatalog;
import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.analytics.query.DuckDb;
import io.paylake.analytics.query.ParquetScans;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.mapping.OtherMapping;
import io.paylake.warehouse.views.Dialect;
import io.paylake.warehouse.views.View;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.net.URI;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;

/** Writes an engine's script, after which the tables and views go by their bare names. */
public final class Ddl {
  private static final Map<String, String> CATALOG_CLASSES =
      Map.of(
          "jdbc", JdbcCatalog.class.getName(),
          "glue", CatalogUtil.ICEBERG_CATALOG_GLUE,
          "nessie", CatalogUtil.ICEBERG_CATALOG_NESSIE);

  private final Config config;
  private final Warehouse warehouse;
  private final Dialect dialect;
  private final ZoneId zone;
  private final Script script;
  private final @Nullable URI dashboard;

  private Ddl(Config config, Warehouse warehouse, Dialect dialect, @Nullable URI dashboard) {
    this.dashboard = dashboard;
    this.config = config;
    this.warehouse = warehouse;
    this.dialect = dialect;
    this.zone = warehouse.settings().timeZone();
    this.script = new Script(dialect);
  }

  /**
   * Writes the script.
   *
   * @param dashboard the address of one through which the engine is to find the tables, if any
   */
  public static Script of(Config config, Dialect dialect, @Nullable URI dashboard) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      var ddl =
          new Ddl(
              config,
              warehouse,
              dialect,
              dialect == Dialect.TRINO && dashboard == null && !trinoCanOpen(warehouse)
                  ? Dashboard.USUAL_ADDRESS
                  : dashboard);
      if ((dialect != Dialect.DUCKDB || dashboard != null) && !warehouse.hasCurrentFormat()) {
        ddl.script.warn(
            "The views need columns that these tables lack. Run \"paylake reconcile\" first, which adds them.");
      }
      switch (dialect) {
        case DUCKDB -> ddl.duckdb();
        case SPARK -> ddl.spark();
        case FLINK -> ddl.flink();
        case TRINO -> ddl.trino();
      }
      return ddl.script;
    }
  }

  private void duckdb() {
    if (dashboard == null) {
      script.warn(
          "This is a snapshot: it lists the files of %s, and shows nothing newer. For live tables, add --dashboard."
              .formatted(Times.format(System.currentTimeMillis())));
      WarehouseSnapshot pinned = WarehouseSnapshot.of(warehouse, EnumSet.allOf(TableName.class));
      tablesAsViews(
          table ->
              ParquetScans.inPlace(
                  pinned.table(table), pinned.files(table, Expressions.alwaysTrue())));
    } else {
      script.statement("INSTALL iceberg");
      script.statement(
          "ATTACH %s AS %s (TYPE iceberg, ENDPOINT %s, AUTHORIZATION_TYPE 'none')",
          dialect.text(warehouse.catalog().name()),
          catalogName(),
          dialect.text(catalogProperties().getOrDefault(CatalogProperties.URI, "")));
      tablesAsViews(this::allOf);
    }
    script.statement("SET TimeZone = %s", dialect.text(DuckDb.namedZone(zone)));
    script.statement("%s", View.MACROS);
    views("CREATE OR REPLACE VIEW");
  }

  private void tablesAsViews(Function<TableName, String> select) {
    for (TableName table : TableName.values()) {
      script.statement(
          "CREATE OR REPLACE VIEW %s AS %s", dialect.name(table.label()), select.apply(table));
    }
  }

  /** Some versions of Trino take a catalog's quotation marks for a part of its name. */
  private String catalogName() {
    return warehouse.catalog().name().toLowerCase(Locale.ROOT).replaceAll("^\\d|\\W", "_");
  }

  private String allOf(TableName table) {
    return Stream.of(catalogName(), config.warehouse().namespace(), table.label())
        .map(dialect::name)
        .collect(joining(".", "SELECT * FROM ", ""));
  }

  private void spark() {
    script.comment("Spark needs Iceberg's Spark runtime, and a JDBC catalog's driver.");
    Map<String, String> properties = catalogProperties();
    String key = "spark.sql.catalog." + warehouse.catalog().name();
    script.statement("SET %s = org.apache.iceberg.spark.SparkCatalog", dialect.name(key));
    properties.forEach(
        (name, value) ->
            script.statement("SET %s = %s", dialect.name(key + "." + name), dialect.name(value)));
    script.statement("SET TIME ZONE %s", dialect.text(zone.getId()));
    script.statement("USE %s", namespace());
    views("CREATE OR REPLACE TEMPORARY VIEW");
  }

  private void flink() {
    script.comment(
        """
        Flink needs Iceberg's Flink runtime, Hadoop's client, a JDBC catalog's driver and, for
        Kafka inputs, the Kafka connector. To query those, set the runtime mode to streaming.""");
    script.statement("SET 'execution.runtime-mode' = 'batch'");
    script.statement("SET 'table.local-time-zone' = %s", dialect.text(DuckDb.namedZone(zone)));
    Map<String, String> properties = catalogProperties();
    String type = properties.put("type", "iceberg");
    if (type != null && CATALOG_CLASSES.containsKey(type)) {
      properties.put(CatalogProperties.CATALOG_IMPL, CATALOG_CLASSES.get(type));
    } else if (type != null) {
      properties.put("catalog-type", type);
    }
    String catalog = dialect.name(warehouse.catalog().name());
    script.statement("CREATE CATALOG %s %s", catalog, script.with(properties));
    script.statement("USE CATALOG %s", catalog);
    script.statement("USE %s", dialect.name(config.warehouse().namespace()));
    views("CREATE TEMPORARY VIEW");
    for (Input input : Input.values()) {
      FlinkInput.declare(config, input, script);
    }
  }

  private static boolean trinoCanOpen(Warehouse warehouse) {
    Map<String, String> catalog = warehouse.catalogProperties();
    return "rest".equals(catalog.get("type"))
        || catalog
            .getOrDefault(CatalogProperties.URI, "")
            .matches("(?s)(jdbc:postgresql|thrift):.*");
  }

  private void trino() {
    Map<String, String> given = catalogProperties();
    String type = given.getOrDefault("type", "");
    String uri = given.getOrDefault(CatalogProperties.URI, Secrets.PLACEHOLDER);
    String location = given.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "");
    Map<String, String> options = new LinkedHashMap<>();
    options.put("iceberg.catalog.type", type);
    if (type.equals("rest")) {
      options.put("iceberg.rest-catalog.uri", uri);
      options.put("iceberg.rest-catalog.warehouse", location);
    } else if (type.equals("hive")) {
      options.put("iceberg.catalog.type", "hive_metastore");
      options.put("hive.metastore.uri", uri);
    } else {
      options.put("iceberg.jdbc-catalog.catalog-name", warehouse.catalog().name());
      options.put("iceberg.jdbc-catalog.driver-class", "org.postgresql.Driver");
      options.put("iceberg.jdbc-catalog.connection-url", uri);
      options.put("iceberg.jdbc-catalog.connection-user", given.getOrDefault("jdbc.user", ""));
      options.put(
          "iceberg.jdbc-catalog.connection-password", given.getOrDefault("jdbc.password", ""));
      options.put("iceberg.jdbc-catalog.default-warehouse-dir", location);
    }
    options.values().removeIf(String::isEmpty);
    String catalog = catalogName();
    script.comment(
        """
        Add Trino's own options for the file system and for signing in. If Trino has a catalog of
        this name, drop it, or leave this statement out if it is this warehouse's.""");
    script.statement("CREATE CATALOG %s USING iceberg %s", catalog, script.with(options));
    script.comment("The views are in Trino's memory, so run this again when Trino has restarted.");
    String views = catalog + "_views";
    String schema = views + "." + dialect.name(config.warehouse().namespace());
    script.statement("CREATE CATALOG IF NOT EXISTS %s USING memory", views);
    script.statement("CREATE SCHEMA IF NOT EXISTS %s", schema);
    script.statement("USE %s", schema);
    tablesAsViews(this::allOf);
    views("CREATE OR REPLACE VIEW");
  }

  private Map<String, String> catalogProperties() {
    Map<String, String> properties = new TreeMap<>(warehouse.catalogProperties());
    Map<String, String> given = new TreeMap<>(config.warehouse().catalog().values());
    if (dashboard != null) {
      // The engine still reads the files by itself.
      given.keySet().removeIf(key -> !key.matches("(s3|client)\\..*"));
      String uri = dashboard.toString().replaceFirst("(/iceberg)?/*$", "") + ReadOnlyCatalog.PATH;
      properties = new TreeMap<>(Map.of("type", "rest", CatalogProperties.URI, uri));
      script.warn("This reads through " + uri + ", so keep \"paylake dashboard\" running.");
    }
    properties.putAll(Secrets.withhold(given, "warehouse.catalog", script));
    properties.remove("name");
    return properties;
  }

  private String namespace() {
    return Arrays.stream(config.warehouse().namespace().split("\\."))
        .map(dialect::name)
        .collect(joining(".", dialect.name(warehouse.catalog().name()) + ".", ""));
  }

  private void views(String create) {
    List<OtherMapping> others = MappingHistory.of(warehouse).othersThan(config);
    for (View view : View.values()) {
      script.comment("The view " + view.label());
      String select = view.sql(dialect, warehouse.settings().rules(), zone, others);
      script.statement("%s %s AS\n%s", create, dialect.name(view.label()), select);
    }
  }
}
