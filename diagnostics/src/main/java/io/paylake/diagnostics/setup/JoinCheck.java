package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;
import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.answer.Precedence;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.FieldsConfig.Role;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Each input can decode well and still not fit the other. This joins their samples, prints the
 * figures, and finds those that are implausible.
 */
final class JoinCheck {
  /** With fewer pairs, an odd figure may be chance. */
  private static final int ENOUGH_TO_SHOW = 3;

  private static final int ENOUGH_TO_JUDGE = 20;
  private static final int PAYMENT_SAMPLE_FACTOR = 20;

  /**
   * Instalments and deposits may be a small part of an order, but few payments are several times
   * their order.
   */
  private static final double LEAST_RATIO = 0.05;

  private static final double GREATEST_RATIO = 5;

  private final Config config;
  private final Map<BlockConfig, DecodedSample> samples;
  private final int sampleSize;
  private final CheckFindings findings;
  private final PrintWriter out;
  private final List<Fact> sampledOrders;
  private final Map<String, Order> orders = new HashMap<>();

  private record Joined(Order order, Payment payment) {
    long delay() {
      return payment.time() - order.time();
    }
  }

  /**
   * Takes the samples of all the orders' blocks, and of those of the payments that could be read.
   */
  JoinCheck(
      Config config,
      Map<BlockConfig, DecodedSample> samples,
      int sampleSize,
      CheckFindings findings,
      PrintWriter out) {
    this.config = config;
    this.samples = samples;
    this.sampleSize = sampleSize;
    this.findings = findings;
    this.out = out;
    this.sampledOrders =
        config.blocks(Input.ORDERS).stream()
            .flatMap(block -> requireNonNull(samples.get(block)).facts().stream())
            .toList();
    sampledOrders.forEach(this::addOrder);
  }

  private void addOrder(Fact order) {
    orders.merge(
        order.orderId(), (Order) order, BinaryOperator.minBy(new Precedence(config.rules())));
  }

  void run() {
    var paid = new PaidOrders(config.rules());
    samples.forEach(
        (block, sample) -> {
          if (block.input() == Input.PAYMENTS) {
            findings.attempt(() -> checkBlock(block, sample));
            findings.attempt(() -> new StatusCheck(config, block, sample, findings).run());
            findings.attempt(
                () ->
                    paid.add(
                        config,
                        block,
                        sample,
                        (int)
                            Math.min(
                                Integer.MAX_VALUE, (long) PAYMENT_SAMPLE_FACTOR * sampleSize)));
          }
        });
    if (samples.keySet().containsAll(config.blocks())) {
      checkPayRate(paid);
      config
          .blocks(Input.ORDERS)
          .forEach(
              block ->
                  findings.attempt(
                      () ->
                          new OrderFilterCheck(block, requireNonNull(samples.get(block)), paid)
                              .faults()
                              .forEach(findings::fail)));
    }
  }

  private void checkBlock(BlockConfig block, DecodedSample sample) {
    List<Payment> payments = PaidOrders.distinct(sample.facts(), config.rules());
    if (sampledOrders.isEmpty() || payments.isEmpty()) {
      return;
    }
    boolean ordersAreWhole =
        config.blocks(Input.ORDERS).stream()
            .noneMatch(each -> requireNonNull(samples.get(each)).isPartial());
    List<Payment> unmatched =
        payments.stream().filter(payment -> !orders.containsKey(payment.orderId())).toList();
    if (!ordersAreWhole && 10 * unmatched.size() > payments.size()) {
      ordersAreWhole = JoinKeyProbe.findOrders(config, unmatched, this::addOrder);
    }
    List<Joined> joined =
        payments.stream()
            .filter(payment -> orders.containsKey(payment.orderId()))
            .map(payment -> new Joined(requireNonNull(orders.get(payment.orderId())), payment))
            .toList();
    long inTime =
        joined.stream().filter(each -> config.rules().counts(each.order(), each.payment())).count();
    out.printf(
        "%s of %s sampled %s name an order (%s); %s of those are within %s of it.%n",
        count(joined.size()),
        count(payments.size()),
        block.label(),
        percent(joined.size(), payments.size()),
        count(inTime),
        Durations.format(config.rules().windowMillis()));
    long estimated = payments.stream().filter(payment -> payment.version().estimated()).count();
    if (estimated > 0) {
      out.printf("%s of them take their time of creation, as an estimate.%n", count(estimated));
    }
    checkMatchRate(block, payments, joined.size(), ordersAreWhole);
    if (!joined.isEmpty()) {
      checkTimes(block, joined, inTime);
      checkAmounts(block, joined);
    }
  }

  private void checkMatchRate(
      BlockConfig block, List<Payment> payments, int matched, boolean ordersAreWhole) {
    String orderKey = config.firstBlock(Input.ORDERS).mapping().fields().setting(Role.ORDER_ID);
    String paymentKey = block.mapping().fields().setting(Role.ORDER_ID);
    if (matched == 0) {
      JoinKeyProbe.describe(
              config, block, Stream.concat(sampledOrders.stream(), payments.stream()).toList())
          .ifPresentOrElse(
              findings::fail,
              () ->
                  findings.add(
                      "No sampled payment names a sampled order. Do %s and %s spell ids alike?"
                          .formatted(orderKey, paymentKey),
                      false));
      return;
    }
    // A payment from before or after the sampled orders says nothing of the key.
    LongSummaryStatistics span = sampledOrders.stream().mapToLong(Fact::time).summaryStatistics();
    List<Payment> due =
        payments.stream()
            .filter(
                each ->
                    each.time() >= span.getMin()
                        && each.time() <= span.getMax() + config.rules().windowMillis())
            .toList();
    List<Payment> strays =
        due.stream().filter(each -> !orders.containsKey(each.orderId())).toList();
    if (10 * strays.size() > due.size()) {
      findings.add(
          "%s of the %s sampled %s from the orders' time name no order, such as \"%s\". Do %s and %s always spell ids alike, and does the orders' source hold every order?"
              .formatted(
                  count(strays.size()),
                  count(due.size()),
                  block.label(),
                  strays.get(0).orderId(),
                  orderKey,
                  paymentKey),
          ordersAreWhole && strays.size() >= ENOUGH_TO_SHOW && 2 * strays.size() > due.size());
    }
  }

  private void checkTimes(BlockConfig block, List<Joined> joined, long inTime) {
    List<Long> delays = joined.stream().map(Joined::delay).sorted().toList();
    Optional<String> gap = TimeZoneAdvice.betweenInputs(config, block, delays);
    String setting = block.mapping().fields().setting(Role.TIME);
    List<Joined> otherCurrency =
        joined.stream()
            .filter(
                each ->
                    config
                            .rules()
                            .eligibility(0, each.order().currency(), each.payment().currency())
                        != Rules.Eligibility.COUNTS)
            .toList();
    if (gap.isPresent()) {
      findings.add(gap.get(), joined.size() >= ENOUGH_TO_SHOW);
    } else if (2 * otherCurrency.size() > joined.size()) {
      findings.fail(
          "Most sampled %s are in another currency than their order, as %s is beside %s, and so do not count. Look at both inputs' fields.currency."
              .formatted(
                  block.label(),
                  otherCurrency.get(0).payment().currency(),
                  otherCurrency.get(0).order().currency()));
    } else if (20 * inTime < joined.size()) {
      findings.add(
          "Hardly any of the sampled %s is in time: typically one is %d minutes after its order. Are %s, each input's time-zone and the window right?"
              .formatted(block.label(), delays.get(delays.size() / 2) / Times.MINUTE, setting),
          inTime == 0 && joined.size() >= ENOUGH_TO_SHOW);
    } else if (delays.get(0) == 0
        && delays.get(delays.size() - 1) == 0
        && joined.size() >= ENOUGH_TO_SHOW) {
      findings.fail(
          "Every sampled payment has exactly its order's time. %s must be the time at which it succeeded."
              .formatted(setting));
    }
  }

  private void checkAmounts(BlockConfig block, List<Joined> joined) {
    String setting = block.mapping().fields().setting(Role.AMOUNT);
    List<Joined> priced =
        joined.stream()
            .filter(each -> each.order().amount() > 0 && each.payment().amount() != Money.ABSENT)
            .toList();
    priced.stream()
        .filter(each -> each.payment().amount() < 0)
        .findFirst()
        .ifPresent(
            refund ->
                findings.fail(
                    "%s has negative amounts, as for the order \"%s\". A refund is not a payment: leave those rows out with %1$s.where."
                        .formatted(block.label(), refund.order().orderId())));
    if (priced.isEmpty()) {
      return;
    }
    double ratio =
        median(
            priced.stream()
                .mapToDouble(each -> (double) each.payment().amount() / each.order().amount()));
    out.printf(Locale.ROOT, "A payment's amount is typically %.2f times its order's.%n", ratio);
    Collection<List<Joined>> byOrder =
        priced.stream().collect(Collectors.groupingBy(each -> each.order().orderId())).values();
    long twice =
        byOrder.stream()
            .filter(
                group ->
                    group.size() > 1
                        && group.stream()
                                .mapToDouble(
                                    each ->
                                        (double) each.payment().amount() / each.order().amount())
                                .sum()
                            > 1.9 * Math.max(1, ratio))
            .count();
    if (ratio < LEAST_RATIO || ratio > GREATEST_RATIO) {
      String cure =
          ratio > 50 && ratio < 200
              ? "If they are in cents, set %s.minor-units: 2.".formatted(block.label())
              : ratio > 0.005 && ratio < 0.02
                  ? "If the orders' are in cents, set orders.minor-units: 2."
                  : "Is %s the amount that was paid?".formatted(setting);
      findings.fail(
          String.format(
              Locale.ROOT,
              "The amounts of %s are typically %.2f times their orders'. %s",
              block.label(),
              ratio,
              cure));
    } else if (50 * twice > byOrder.size()) {
      findings.add(
          ("%s of %s sampled orders are paid twice over. If those rows are refunds, leave them out with %s.where. If they are failed attempts, set %<s.failed-when."
                  + " If they report one payment, name an id that they share in %s.")
              .formatted(
                  count(twice),
                  count(byOrder.size()),
                  block.label(),
                  block.mapping().fields().setting(Role.PAYMENT_ID)),
          twice >= ENOUGH_TO_SHOW && 10 * twice > byOrder.size());
    }
  }

  private void checkPayRate(PaidOrders paid) {
    List<Order> decided =
        sampledOrders.stream()
            .map(Fact::orderId)
            .distinct()
            .map(orders::get)
            .filter(paid::covers)
            .toList();
    if (decided.isEmpty()) {
      return;
    }
    long inTime = decided.stream().filter(paid::isPaidInTime).count();
    out.printf(
        "%s of %s sampled orders are paid in time (%s%s).%n",
        count(inTime),
        count(decided.size()),
        paid.isPartial() ? "at least " : "",
        percent(inTime, decided.size()));
    if (decided.size() >= ENOUGH_TO_JUDGE && decided.stream().allMatch(paid::isPaid)) {
      findings.warn(
          "Every sampled order is paid. Does the orders' source hold the unpaid ones too, and does payments.where leave out the failed attempts?");
    }
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }

  static String percent(long part, long whole) {
    return String.format(Locale.ROOT, "%.1f%%", 100.0 * part / whole);
  }
}
