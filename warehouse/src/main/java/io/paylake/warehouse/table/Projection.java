package io.paylake.warehouse.table;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Makes a value of a few of a table's columns. A scan of very many rows then pays for those alone.
 */
public abstract class Projection<T> {
  /**
   * An order in {@code late_records}, with its id, its time, and the kind and time of its version.
   */
  public static final Projection<LateRow> LATE_ORDER_KEY =
      new Projection<>(
          "stream",
          "origin",
          "event_time",
          "order_id",
          "version_kind",
          "version_time",
          "applied_by") {
        @Override
        @Nullable LateRow read(RowInput in) {
          if (Input.ofLabel(in.text()) != Input.ORDERS) {
            in.skipRest();
            return null;
          }
          LateRecord.Origin origin = LateLayout.originOf(in.text());
          var record =
              new LateRecord(
                  readOrderKey(in.time(), in), origin, Times.NONE, SourcePosition.UNKNOWN);
          return new LateRow(record, Times.NONE, in.optionalText());
        }
      };

  /** In the order in which they are read. */
  final List<String> columns;

  Projection(String... columns) {
    this.columns = List.of(columns);
  }

  /** Steps over one row, and returns null if that is not wanted. */
  abstract @Nullable T read(RowInput in);

  /** Returns the same parts of the rows of {@code orders} whose time passes a test. */
  public static Projection<Order> orderKeys(LongPredicate times) {
    return new Projection<>("order_time", "order_id", "version_kind", "version_time") {
      @Override
      @Nullable Order read(RowInput in) {
        long time = in.time();
        if (times.test(time)) {
          return readOrderKey(time, in);
        }
        in.skipRest();
        return null;
      }
    };
  }

  private static Order readOrderKey(long time, RowInput in) {
    return new Order(
        in.text(),
        null,
        Money.ABSENT,
        null,
        Dimensions.NONE,
        time,
        VersionColumns.readKindAndTime(in));
  }

  /** Returns the whole rows whose time a selection takes. */
  static <T> Projection<T> wholeRows(Layout<T> layout, Schema schema, Selection selection) {
    return new Projection<>(
        schema.columns().stream().map(NestedField::name).toArray(String[]::new)) {
      @Override
      @Nullable T read(RowInput in) {
        T row = layout.read(in);
        long time = layout.time(row);
        return time >= selection.from() && time < selection.to() ? row : null;
      }
    };
  }
}
