package io.paylake.analytics.reporting;

import io.paylake.analytics.query.TimeSpan;
import java.time.LocalDate;
import java.util.Map;

/**
 * What the tables of metrics tell of a day, or of its first part.
 *
 * @param outcomes the orders by the label of their outcome, or under {@link #UNKNOWN}
 */
record DayFigures(
    LocalDate day,
    TimeSpan span,
    OrderFigures sales,
    Map<String, Long> outcomes,
    AttemptFigures attempts) {
  static final String UNKNOWN = "unknown";

  long ordersThatAre(String outcome) {
    return outcomes.getOrDefault(outcome, 0L);
  }
}
