package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.FieldsConfig.Role;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each input can decode well and still not fit the other, in its ids or its zone. */
record PairCheck(Config config, List<Fact> orders, CheckFindings findings, PrintWriter out) {

  private static final int ENOUGH_TO_JUDGE = 20;
  private static final int ENOUGH_TO_SHOW_A_GAP = 5;

  void run(BlockConfig block, List<Fact> payments) {
    Map<String, Long> placed = new HashMap<>();
    orders.forEach(order -> placed.merge(order.orderId(), order.time(), Math::min));
    List<Long> delays = new ArrayList<>();
    for (Fact payment : payments) {
      Long orderTime = placed.get(payment.orderId());
      if (orderTime != null) {
        delays.add(payment.time() - orderTime);
      }
    }
    if (delays.isEmpty()) {
      if (!orders.isEmpty() && !payments.isEmpty()) {
        checkUnmatched(block, payments);
      }
      return;
    }
    long inTime =
        delays.stream()
            .filter(
                delay -> config.rules().eligibility(delay, null, null) == Rules.Eligibility.COUNTS)
            .count();
    out.printf(
        "%s of %s sampled %s name a sampled order; %s of those are within %s of it.%n",
        count(delays.size()),
        count(payments.size()),
        block.label(),
        count(inTime),
        Durations.format(config.rules().windowMillis()));
    checkZones(block, delays.stream().sorted().toList(), inTime);
  }

  private void checkUnmatched(BlockConfig block, List<Fact> payments) {
    String orderKey = config.firstBlock(Input.ORDERS).mapping().fields().setting(Role.ORDER_ID);
    String paymentKey = block.mapping().fields().setting(Role.ORDER_ID);
    JoinKeyProbe.faultOf(config, block, orders, payments)
        .ifPresentOrElse(
            findings::fail,
            () ->
                findings.warn(
                    "No sampled payment names a sampled order. Do %s and %s spell ids alike?"
                        .formatted(orderKey, paymentKey)));
  }

  private void checkZones(BlockConfig block, List<Long> sortedDelays, long inTime) {
    Optional<String> gap = TimeZoneAdvice.betweenInputs(config, block, sortedDelays);
    if (gap.isPresent()) {
      findings.add(gap.get(), sortedDelays.size() >= ENOUGH_TO_SHOW_A_GAP);
    } else if (inTime == 0 && sortedDelays.size() >= ENOUGH_TO_JUDGE) {
      long median = sortedDelays.get(sortedDelays.size() / 2);
      findings.warn(
          "No sampled payment is in time: typically one is %d minutes after its order. Is each input's time-zone right?"
              .formatted(median / Times.MINUTE));
    }
  }
}
