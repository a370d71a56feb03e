package io.paylake.reconcile;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The real JDBC catalog, with a place to act, or to fail, just before each commit. */
public final class WatchedCatalog extends JdbcCatalog {
  private static volatile Consumer<String> beforeCommit = table -> {};

  /** Runs some work, calling {@code action} with the table's name before each of its commits. */
  static void during(Consumer<String> action, Runnable work) {
    Consumer<String> outer = beforeCommit;
    beforeCommit = action;
    try {
      work.run();
    } finally {
      beforeCommit = outer;
    }
  }

  /** Runs some work, and {@code action} once, just before the work first commits to a table. */
  static void interrupt(String table, Runnable action, Runnable work) {
    during(
        name -> {
          if (name.equals(table)) {
            beforeCommit = unused -> {};
            action.run();
          }
        },
        work);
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
                beforeCommit.accept(table.name());
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
