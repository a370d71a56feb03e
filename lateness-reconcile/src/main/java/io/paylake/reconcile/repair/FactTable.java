package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Verdict;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.PaymentRow;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;

/** The table of one input, and the record in each of its rows. */
record FactTable<T>(TypedTable<T> table, Function<T, Fact> factOf) {
  static FactTable<?> of(Warehouse warehouse, Input input) {
    return switch (input) {
      case ORDERS -> new FactTable<>(warehouse.orders(), Verdict::order);
      case PAYMENTS -> new FactTable<>(warehouse.payments(), PaymentRow::payment);
    };
  }

  Expression within(HourRange range) {
    return range.filter(table.layout().timeColumn());
  }
}
