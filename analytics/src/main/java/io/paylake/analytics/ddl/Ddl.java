package io.paylake.analytics.ddl;

import static java.util.stream.Collectors.joining;

import io.paylake.analytics.query.DuckDb;
import io.paylake.analytics.query.ParquetScans;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.mapping.OtherMapping;
import io.paylake.warehouse.views.Dialect;
import io.paylake.warehouse.views.View;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;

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

  private Ddl(Config config, Warehouse warehouse, Dialect dialect) {
    this.config = config;
    this.warehouse = warehouse;
    this.dialect = dialect;
    this.zone = warehouse.settings().timeZone();
    this.script = new Script(dialect);
  }

  public static Script of(Config config, Dialect dialect) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      var ddl = new Ddl(config, warehouse, dialect);
      if (dialect != Dialect.DUCKDB && !warehouse.hasCurrentFormat()) {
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
    script.comment(
        """
        DuckDB needs no extension for local files: each table lists its files as they are now.
        Print this again for newer data.""");
    script.statement("SET TimeZone = %s", dialect.text(DuckDb.namedZone(zone)));
    WarehouseSnapshot pinned = WarehouseSnapshot.of(warehouse, EnumSet.allOf(TableName.class));
    for (TableName table : TableName.values()) {
      String scan =
          ParquetScans.inPlace(pinned.table(table), pinned.files(table, Expressions.alwaysTrue()));
      script.statement("CREATE OR REPLACE VIEW %s AS %s", dialect.name(table.label()), scan);
    }
    script.statement("%s", View.MACROS);
    views("CREATE OR REPLACE VIEW");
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
    } else if (type.equals("jdbc") && !uri.startsWith("jdbc:sqlite:")) {
      options.put("iceberg.jdbc-catalog.catalog-name", warehouse.catalog().name());
      options.put("iceberg.jdbc-catalog.driver-class", "org.postgresql.Driver");
      options.put("iceberg.jdbc-catalog.connection-url", uri);
      options.put("iceberg.jdbc-catalog.connection-user", given.getOrDefault("jdbc.user", ""));
      options.put(
          "iceberg.jdbc-catalog.connection-password", given.getOrDefault("jdbc.password", ""));
      options.put("iceberg.jdbc-catalog.default-warehouse-dir", location);
    } else {
      options.clear();
    }
    options.values().removeIf(String::isEmpty);
    String catalog = dialect.name(warehouse.catalog().name());
    if (options.isEmpty()) {
      script.warn(
          "This script attaches only a REST or PostgreSQL catalog, and Trino cannot open one in"
              + " SQLite.\nGive Trino the catalog %s yourself, or set warehouse.catalog."
                  .formatted(catalog));
    } else {
      script.comment("Add Trino's own options for the file system and for signing in.");
      script.statement("CREATE CATALOG %s USING iceberg %s", catalog, script.with(options));
    }
    script.statement("USE %s.%s", catalog, dialect.name(config.warehouse().namespace()));
    views("CREATE OR REPLACE VIEW");
  }

  private Map<String, String> catalogProperties() {
    Map<String, String> properties = new TreeMap<>(warehouse.catalogProperties());
    var given = config.warehouse().catalog().values();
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
