package io.paylake.join.commit;

import io.paylake.common.LateRecord;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import java.util.ArrayList;
import java.util.List;

/**
 * Final rows on their way to the tables. The lists are filled first, and fixed once emitted.
 *
 * @param payments with the failed attempts
 */
public record TableRows(
    List<Verdict> orders,
    List<Payment> payments,
    List<MinuteMetrics> metrics,
    List<AttemptMetrics> attempts,
    List<LateRecord> late,
    List<Reject> rejects) {

  public static TableRows empty() {
    return new TableRows(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  public boolean isEmpty() {
    return orders.size()
            + payments.size()
            + metrics.size()
            + attempts.size()
            + late.size()
            + rejects.size()
        == 0;
  }
}
