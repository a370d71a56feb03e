package io.paylake.it.live;

import io.paylake.it.Pipeline;
import java.util.List;

/** What the feed's final figures must be, by SQL over the warehouse. */
record TableFigures(Pipeline pipeline) {
  List<String> minutes() {
    return pipeline.lines(
        """
        SELECT epoch_ms(minute), currency, region, orders, paid_orders, unpaid_orders, amount,
          paid_amount, paying_users FROM order_metrics""");
  }

  List<String> payments() {
    return pipeline.lines(
        "SELECT epoch_ms(window_start), currency, payments, amount FROM payments_5min");
  }

  List<String> attempts() {
    return pipeline.lines(
        "SELECT epoch_ms(minute), currency, succeeded, failed, succeeded_amount, failed_amount FROM attempt_metrics");
  }

  List<String> users(int threshold) {
    return pipeline.lines(
        """
        SELECT epoch_ms(minute), user_id, sum(unpaid_orders)::BIGINT AS unpaid
        FROM unpaid_by_user GROUP BY 1, 2 HAVING unpaid >= ?""",
        threshold);
  }
}
