package io.paylake.warehouse;

import io.paylake.common.Input;
import java.util.List;
import java.util.Locale;

/** The tables. Checkpoints know them by their places here, so a new one goes last. */
public enum TableName {
  ORDERS,
  PAYMENTS,
  ORDER_METRICS,
  LATE_RECORDS,
  REJECTS,
  PROGRESS,
  CORRECTIONS,
  SEALS,
  FAILED_PAYMENTS,
  ATTEMPT_METRICS;

  /** Returns the tables that hold an input's records. */
  public static List<TableName> of(Input input) {
    return switch (input) {
      case ORDERS -> List.of(ORDERS);
      case PAYMENTS -> List.of(PAYMENTS, FAILED_PAYMENTS);
    };
  }

  /** Returns whether the table only adds up the rows of others. */
  public boolean isMetrics() {
    return this == ORDER_METRICS || this == ATTEMPT_METRICS;
  }

  /** Returns whether a warehouse of an earlier format may lack the table. */
  boolean isNewerThanFormatOne() {
    return this == FAILED_PAYMENTS || this == ATTEMPT_METRICS;
  }

  /** Returns the name in the catalog. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether the table holds the answer, by event time, rather than a log. */
  public boolean isFact() {
    return switch (this) {
      case ORDERS, PAYMENTS, FAILED_PAYMENTS, ORDER_METRICS, ATTEMPT_METRICS -> true;
      case LATE_RECORDS, REJECTS, PROGRESS, CORRECTIONS, SEALS -> false;
    };
  }
}
