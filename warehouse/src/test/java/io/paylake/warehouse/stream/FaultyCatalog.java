package io.paylake.warehouse.stream;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The real JDBC catalog, with each commit handed to the test to make, to fail, or both. */
public final class FaultyCatalog extends JdbcCatalog {
  private static volatile BiConsumer<String, Runnable> handler = (table, commit) -> commit.run();

  /** Takes a handler of the table's name and the commit. */
  static void onCommit(BiConsumer<String, Runnable> faulty) {
    handler = faulty;
  }

  static void mend() {
    handler = (table, commit) -> commit.run();
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    TableOperations real = super.newTableOps(table);
    return (TableOperations)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {TableOperations.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("commit")) {
                handler.accept(
                    table.name(),
                    () -> real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]));
                return null;
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
