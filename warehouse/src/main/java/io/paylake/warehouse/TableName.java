package io.paylake.warehouse;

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

  /** Returns the name in the catalog. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether the table holds the answer, by event time, rather than a log. */
  public boolean isFact() {
    return this == ORDERS || this == PAYMENTS || this == ORDER_METRICS;
  }
}
