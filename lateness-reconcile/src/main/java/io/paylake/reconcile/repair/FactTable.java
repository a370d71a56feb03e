package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Verdict;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.PaymentRow;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;

/** A table of one input, and the record in each of its rows. */
record FactTable<T>(TypedTable<T> table, Function<T, Fact> factOf) {
  static List<FactTable<?>> of(Warehouse warehouse, Input input) {
    return switch (input) {
      case ORDERS -> List.of(new FactTable<>(warehouse.orders(), Verdict::order));
      case PAYMENTS ->
          warehouse.attemptTables().stream()
              .<FactTable<?>>map(table -> new FactTable<>(table, PaymentRow::payment))
              .toList();
    };
  }

  Expression within(HourRange range) {
    return range.filter(table.layout().timeColumn());
  }
}
