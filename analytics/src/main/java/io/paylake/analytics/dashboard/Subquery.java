package io.paylake.analytics.dashboard;

import io.paylake.warehouse.TableName;
import java.util.Map;
import org.apache.iceberg.expressions.Expression;

/**
 * The part of a card's statement that reads tables. Its result is small, is shared by cards, and is
 * kept for as long as its files stay the same.
 *
 * @param reads each table that it needs, with a filter that leaves out no file that matters
 */
record Subquery(String name, String sql, Map<TableName, Expression> reads) {

  boolean scansOrders() {
    return reads.containsKey(TableName.ORDERS);
  }
}
