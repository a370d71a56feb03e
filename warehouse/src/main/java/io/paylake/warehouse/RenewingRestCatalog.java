package io.paylake.warehouse;

import io.paylake.common.config.WarehouseConfig;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * A REST catalog whose tables outlive the credentials that it vends. Iceberg's client renews those
 * only if the server names an endpoint for it.
 */
final class RenewingRestCatalog extends RESTCatalog {
  private final WarehouseConfig config;

  RenewingRestCatalog(WarehouseConfig config) {
    this.config = config;
  }

  @Override
  public Table loadTable(TableIdentifier identifier) {
    Table table = super.loadTable(identifier);
    if (!(table instanceof BaseTable plain
        && table.io() instanceof DelegateFileIO vended
        && RenewingFileIO.isVended(vended, config))) {
      return table;
    }
    var renewing = new RenewingFileIO(config, identifier, table.location(), vended);
    var operations =
        new ForwardingOperations(plain.operations()) {
          @Override
          public FileIO io() {
            return renewing;
          }
        };
    return new BaseTable(operations, table.name());
  }
}
