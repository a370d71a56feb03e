package io.paylake.warehouse;

import io.paylake.common.Input;
import java.util.Locale;

/** The eight tables. */
public enum TableName {
  ORDERS,
  PAYMENTS,
  ORDER_METRICS,
  LATE_RECORDS,
  REJECTS,
  PROGRESS,
  CORRECTIONS,
  SEALS;

  /** Returns the table that holds an input's records. */
  public static TableName of(Input input) {
    return switch (input) {
      case ORDERS -> ORDERS;
      case PAYMENTS -> PAYMENTS;
    };
  }

  /** Returns the name in the catalog. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether the table holds the answer, by event time, rather than a log. */
  public boolean isFact() {
    return switch (this) {
      case ORDERS, PAYMENTS, ORDER_METRICS -> true;
      case LATE_RECORDS, REJECTS, PROGRESS, CORRECTIONS, SEALS -> false;
    };
  }
}
