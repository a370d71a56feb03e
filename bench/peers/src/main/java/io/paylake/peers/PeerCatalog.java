package io.paylake.peers;

import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A peer's warehouse: Iceberg's JDBC catalog on SQLite, as paylake's is by default. */
final class PeerCatalog {
  static final String NAME = "peer";

  private final CatalogLoader loader;

  PeerCatalog(Path folder) {
    loader =
        CatalogLoader.custom(
            NAME, properties(folder), new Configuration(), JdbcCatalog.class.getName());
  }

  static Map<String, String> properties(Path folder) {
    return Map.of(
        "uri",
        "jdbc:sqlite:" + folder.resolve("catalog.db"),
        "warehouse",
        folder.toString(),
        "jdbc.busy_timeout",
        "30000");
  }

  /** Creates a table that is partitioned by the day of a column. */
  TableLoader create(String table, Schema schema, String timeColumn) {
    var name = TableIdentifier.of(NAME, table);
    try (var catalog = (JdbcCatalog) loader.loadCatalog()) {
      PartitionSpec byDay = PartitionSpec.builderFor(schema).day(timeColumn).build();
      // The level that paylake writes; the library's own is 3.
      catalog.createTable(name, schema, byDay, Map.of("write.parquet.compression-level", "1"));
    }
    return TableLoader.fromCatalog(loader, name);
  }
}
