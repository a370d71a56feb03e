package io.paylake.warehouse;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.EnumMap;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse that a reader looks at again and again. It keeps the catalog open and the manifests
 * in memory, so that each look fetches only the metadata that is new.
 */
public final class FollowedWarehouse implements AutoCloseable {
  private static final Map<String, String> KEEP_MANIFESTS =
      Map.of(
          CatalogProperties.IO_MANIFEST_CACHE_ENABLED,
          "true",
          CatalogProperties.IO_MANIFEST_CACHE_EXPIRATION_INTERVAL_MS,
          Long.toString(Times.HOUR));

  private final Config config;
  private final Map<TableName, Table> tables = new EnumMap<>(TableName.class);
  private volatile @Nullable Warehouse open;

  public FollowedWarehouse(Config config) {
    this.config = config;
  }

  /**
   * Returns the warehouse as it is now. It shows no later commit, makes none, may be shared by
   * threads and needs no closing. After a failure, the next call connects anew.
   */
  public synchronized Warehouse now() {
    try {
      if (open == null) {
        open = Warehouse.open(config, KEEP_MANIFESTS);
      }
      Map<TableName, Table> fixed = new EnumMap<>(TableName.class);
      for (TableName name : WarehouseSnapshot.LOAD_ORDER) {
        fixed.put(name, fix(open, name));
      }
      return open.fixedAt(fixed);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns whether a state that it has given can still be read, which a failure ends. */
  public boolean isConnectedTo(Warehouse state) {
    Warehouse current = open;
    return current != null && current.catalog().equals(state.catalog());
  }

  private Table fix(Warehouse warehouse, TableName name) {
    Table table = tables.computeIfAbsent(name, warehouse::loadTable);
    var operations = ((HasTableOperations) table).operations();
    if (operations instanceof StaticTableOperations) {
      // It stands in for a table that an upgrade will create.
      tables.remove(name);
    }
    return new BaseTable(
        new StaticTableOperations(operations.refresh(), table.io(), table.locationProvider()),
        table.name());
  }

  @Override
  public synchronized void close() {
    Warehouse closing = open;
    open = null;
    tables.clear();
    if (closing != null) {
      closing.close();
    }
  }
}
