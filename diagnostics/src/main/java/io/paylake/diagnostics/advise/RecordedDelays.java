package io.paylake.diagnostics.advise;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.common.Input;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;

/**
 * Reads the delays that the stream has recorded in {@code progress}, where an input has one block.
 */
final class RecordedDelays {
  private static final String HISTOGRAM =
      """
      SELECT stream, bucket.key AS millis, sum(bucket.value) AS records
      FROM (SELECT stream, unnest(map_entries(%s)) AS bucket FROM progress
        WHERE epoch_ms(committed_at) >= (SELECT epoch_ms(max(committed_at)) FROM progress) - ?)
      GROUP BY ALL""";

  private static final String LAST_DAY = "(SELECT max(minute) FROM order_metrics) - INTERVAL 1 DAY";

  private static final String TIME_TO_PAY =
      """
      SELECT part, sum(paid) AS paid
      FROM (SELECT unnest(time_to_pay_histogram) AS paid,
          generate_subscripts(time_to_pay_histogram, 1) AS part
        FROM order_metrics WHERE minute >= %s)
      GROUP BY part"""
          .formatted(LAST_DAY);

  private RecordedDelays() {}

  /** Adds up the commits of a span that ends with the last one. */
  static Delays read(Config config, long spanMillis) {
    var delays = new Delays("the stream's last " + Durations.format(spanMillis) + " of commits");
    try (Database database = Database.open(config)) {
      for (ResultRow row : database.rows(HISTOGRAM.formatted("arrival_delay"), spanMillis)) {
        delays.addArrival(
            config.firstBlock(inputOf(row)), row.number("millis"), row.number("records"));
      }
      for (ResultRow row : database.rows(HISTOGRAM.formatted("disorder"), spanMillis)) {
        delays.addDisorder(
            config.firstBlock(inputOf(row)), row.number("millis"), row.number("records"));
      }
      long window = database.settings().rules().windowMillis();
      for (ResultRow row : database.rows(TIME_TO_PAY)) {
        long middle = (2 * row.number("part") - 1) * window / (2 * MinuteMetrics.BUCKETS);
        delays.timeToPay().add(middle, row.number("paid"));
      }
      delays.addPayments(
          database.number("SELECT count(*) FROM payments WHERE pay_time >= " + LAST_DAY));
    }
    return delays;
  }

  private static Input inputOf(ResultRow row) {
    return Input.ofLabel(row.text("stream"));
  }
}
