package io.paylake.warehouse;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.WarehouseConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Connects to the catalog that a configuration names. */
final class Catalogs {
  private static final String NAME = "paylake";
  private static final String DATABASE = "catalog.db";

  private static final Set<String> NEED_A_LOCATION =
      Set.of(CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC, CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE);
  private static final String S3_FILE_IO = "org.apache.iceberg.aws.s3.S3FileIO";

  private static final Map<String, String> REST_TIMEOUTS =
      Map.of(
          "rest.client.connection-timeout-ms", "10000", "rest.client.socket-timeout-ms", "60000");
  private static final Map<String, String> MYSQL_TIMEOUTS =
      Map.of("jdbc.connectTimeout", "10000", "jdbc.socketTimeout", "60000");

  /** By the address's scheme. Without them, a client may wait for ever on a silent server. */
  private static final Map<String, Map<String, String>> TIMEOUTS =
      Map.of(
          "http",
          REST_TIMEOUTS,
          "https",
          REST_TIMEOUTS,
          "jdbc:mysql",
          MYSQL_TIMEOUTS,
          "jdbc:mariadb",
          MYSQL_TIMEOUTS,
          "jdbc:postgresql",
          Map.of("jdbc.connectTimeout", "10", "jdbc.socketTimeout", "60"));

  private Catalogs() {}

  static boolean isEmbedded(WarehouseConfig config) {
    return config.catalog().values().isEmpty();
  }

  /** Returns whether connecting would create the catalog. */
  static boolean isMissing(WarehouseConfig config) {
    return isEmbedded(config) && !Files.exists(folder(config).resolve(DATABASE));
  }

  /** Names the warehouse for a message, without the catalog's properties, which may be secret. */
  static String describe(WarehouseConfig config) {
    return isEmbedded(config)
        ? folder(config).toString()
        : "the namespace \"" + config.namespace() + "\" of the catalog";
  }

  static Catalog connect(WarehouseConfig config) {
    return connect(config, Map.of());
  }

  /** Takes defaults for the properties of a catalog that is not the embedded one. */
  static Catalog connect(WarehouseConfig config, Map<String, String> defaults) {
    return isEmbedded(config) ? embedded(folder(config)) : configured(config, defaults);
  }

  static Path folder(WarehouseConfig config) {
    return Path.of(Objects.requireNonNull(config.path()));
  }

  /** Returns the properties by which any Iceberg client finds the catalog. They may be secret. */
  static Map<String, String> properties(WarehouseConfig config) {
    Map<String, String> properties =
        new HashMap<>(
            isEmbedded(config) ? embeddedProperties(folder(config)) : config.catalog().values());
    if (NEED_A_LOCATION.contains(properties.getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, ""))
        && config.path() != null) {
      properties.putIfAbsent(CatalogProperties.WAREHOUSE_LOCATION, config.path());
    }
    return properties;
  }

  private static Map<String, String> embeddedProperties(Path folder) {
    return Map.of(
        CatalogUtil.ICEBERG_CATALOG_TYPE,
        CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC,
        CatalogProperties.URI,
        "jdbc:sqlite:" + folder.resolve(DATABASE).toUri(),
        CatalogProperties.WAREHOUSE_LOCATION,
        folder.toString(),
        "jdbc.busy_timeout",
        "60000");
  }

  private static Catalog embedded(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new PaylakeException(
          "The folder %s cannot be created (%s). Check warehouse.path.".formatted(folder, e), e);
    }
    var catalog = new JdbcCatalog(properties -> new LocalFileIO(), null, true);
    catalog.initialize(NAME, embeddedProperties(folder));
    return catalog;
  }

  private static Catalog configured(WarehouseConfig config, Map<String, String> defaults) {
    Map<String, String> properties = properties(config);
    defaults.forEach(properties::putIfAbsent);
    if (!properties.containsKey(CatalogUtil.ICEBERG_CATALOG_TYPE)
        && !properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
      throw new ConfigException(
          "warehouse.catalog names no kind of catalog. Add type (such as rest or jdbc) or"
              + " catalog-impl.");
    }
    if (CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE.equals(
        properties.get(CatalogUtil.ICEBERG_CATALOG_TYPE))) {
      requireHiveClient();
    }
    String location = properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "");
    if (LocalFileIO.isLocal(location)) {
      properties.putIfAbsent(CatalogProperties.FILE_IO_IMPL, LocalFileIO.class.getName());
    } else if (location.matches("s3[an]?://.*")) {
      properties.putIfAbsent(CatalogProperties.FILE_IO_IMPL, S3_FILE_IO);
    }

    String uri = properties.getOrDefault(CatalogProperties.URI, "");
    if (uri.startsWith("jdbc:")) {
      JdbcAccess.prepare(properties);
    }
    TIMEOUTS
        .getOrDefault(uri.replaceFirst("(?s)^((jdbc:)?\\w+):.*", "$1"), Map.of())
        .forEach(properties::putIfAbsent);
    try {
      return open(config, properties);
    } catch (RuntimeException e) {
      String address = properties.getOrDefault(CatalogProperties.URI, "");
      // The cause is dropped, since drivers repeat the address with its password.
      String reason = String.valueOf(e.getMessage());
      if (e.getCause() instanceof SQLException refusal && address.startsWith("jdbc:postgresql:")) {
        reason = String.valueOf(refusal.getMessage()).replaceFirst("\\.$", "");
      }
      throw Outages.withoutCause(
          "The catalog cannot be opened: %s. Check warehouse.catalog, and that the catalog is up."
              .formatted(address.isEmpty() ? reason : reason.replace(address, "its uri")),
          e);
    }
  }

  private static Catalog open(WarehouseConfig config, Map<String, String> properties) {
    String name = properties.getOrDefault("name", NAME);
    String type =
        properties.containsKey(CatalogProperties.CATALOG_IMPL)
            ? ""
            : properties.getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, "");
    return switch (type) {
      case CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC -> JdbcAccess.open(name, properties);
      case CatalogUtil.ICEBERG_CATALOG_TYPE_REST -> {
        var rest = new RenewingRestCatalog(config);
        rest.setConf(new Configuration());
        rest.initialize(name, properties);
        yield rest;
      }
      default -> CatalogUtil.buildIcebergCatalog(name, properties, new Configuration());
    };
  }

  private static void requireHiveClient() {
    if (Catalogs.class.getResource(
            "/" + CatalogUtil.ICEBERG_CATALOG_HIVE.replace('.', '/') + ".class")
        == null) {
      throw new ConfigException(
          "A Hive metastore needs more jars. In paylake's folder, run \"mvn -f infra/hive/pom.xml\", and set PAYLAKE_CLASSPATH to"
              + " that folder's infra/hive/target/lib/*.");
    }
  }
}
