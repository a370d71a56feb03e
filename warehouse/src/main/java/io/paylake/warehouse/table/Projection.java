package io.paylake.warehouse.table;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import io.paylake.common.Order;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Makes a value of a few of a table's columns. A scan of very many rows then pays for those alone.
 */
public abstract class Projection<T> {
  /** An order with its id, its time, and the kind and time of its version if those are selected. */
  public static final Projection<Order> ORDER_KEY =
      new Projection<>("order_id", "order_time", "version_kind", "version_time") {
        @Override
        Order read(RowInput in) {
          return new Order(
              in.text(),
              null,
              Money.ABSENT,
              null,
              Dimensions.NONE,
              in.time(),
              VersionColumns.readKindAndTime(in));
        }

        @Override
        long time(Order order) {
          return order.time();
        }
      };

  /** In the order in which they are read. */
  final List<String> columns;

  Projection(String... columns) {
    this.columns = List.of(columns);
  }

  abstract T read(RowInput in);

  /** Returns the value of the table's time column. */
  abstract long time(T row);

  /** Returns the projection that gives whole rows. */
  static <T> Projection<T> of(Layout<T> layout, Schema schema) {
    return new Projection<>(
        schema.columns().stream().map(NestedField::name).toArray(String[]::new)) {
      @Override
      T read(RowInput in) {
        return layout.read(in);
      }

      @Override
      long time(T row) {
        return layout.time(row);
      }
    };
  }
}
