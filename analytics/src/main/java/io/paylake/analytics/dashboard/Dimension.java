package io.paylake.analytics.dashboard;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.common.Input;

/** A column that figures can be split and filtered by. The orders' currency is one. */
record Dimension(Input input, String name) {
  static final Dimension CURRENCY = ofOrders("currency");

  static Dimension ofOrders(String name) {
    return new Dimension(Input.ORDERS, name);
  }

  static Dimension ofPayments(String name) {
    return new Dimension(Input.PAYMENTS, name);
  }

  /** Returns its name in an address, as in {@code orders.region}. */
  String key() {
    return input.label() + "." + name;
  }

  /** Returns its column in a table. */
  String column() {
    return DUCKDB.name(name);
  }

  /** Returns its column in a {@link Subquery}, where no figure can have the same name. */
  String alias() {
    return DUCKDB.name(key());
  }
}
