package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.money;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.it.Pipeline;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A morning's business from 09:00, sent piece by piece: an order every 30 seconds, of which one in
 * four is never paid and one is paid too late.
 */
final class Trade {
  private static final List<Fact> MORNING = morning();

  private final Pipeline pipeline;
  private final List<Fact> sent = new ArrayList<>();
  private String clock = "09:00";
  private long outcomesFrom;

  Trade(Pipeline pipeline) {
    // Time moves by records alone, however slow the machine.
    this.pipeline = pipeline.setBoth("watermark", "{idle-after: 1h}");
  }

  private static List<Fact> morning() {
    List<Fact> facts = new ArrayList<>();
    for (int number = 0; number < 480; number++) {
      String id = "o" + number;
      long time = at("09:00") + number * 30_000L;
      facts.add(
          new Order(
              id,
              "u" + number / 3,
              money(1 + number),
              "EUR",
              Dimensions.NONE,
              time,
              Version.EVENT));
      if (number % 4 != 0) {
        long minutes = number % 4 == 1 ? 11 : number % 9;
        facts.add(payment(id, "p" + number, time + minutes * Times.MINUTE, 1 + number));
      }
    }
    facts.sort(Comparator.comparingLong(Fact::time));
    return facts;
  }

  static List<Fact> between(String from, String to) {
    return MORNING.stream().filter(f -> f.time() >= at(from) && f.time() < at(to)).toList();
  }

  /** Sends what happened since the last call, up to a time. */
  Trade until(String time) {
    List<Fact> facts = between(clock, time);
    clock = time;
    pipeline.send(0, facts);
    return expect(facts);
  }

  /**
   * Takes what happened up to a time as sent before, to a paylake that may have kept no outcomes.
   */
  Trade sentUntil(String time) {
    outcomesFrom = at(time);
    expect(between(clock, time));
    clock = time;
    return this;
  }

  Trade send(Fact... facts) {
    pipeline.send(facts);
    return expect(List.of(facts));
  }

  /** Takes records that reach the pipeline in some other way. */
  Trade expect(List<? extends Fact> facts) {
    sent.addAll(facts);
    return this;
  }

  /** Waits until a commit has counted every record sent. */
  void awaitRead() {
    pipeline.await(
        "SELECT sum(rows_read) FROM progress WHERE sequence = (SELECT max(sequence) FROM progress)",
        Integer.toString(sent.size()));
  }

  /** Drains, reconciles and compares. */
  void finishExactly() {
    pipeline.ok("run", "--drain");
    assertExact();
  }

  /** Compares every row with the answer over all that was sent, and runs verify. */
  void assertExact() {
    var answer = new NaiveAnswer(sent);
    try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
      assertThat(warehouse.orders().rows())
          .map(row -> TruthComparison.answerIn(withOutcome(row)))
          .containsExactlyInAnyOrderElementsOf(answer.verdicts());
      assertThat(warehouse.payments().rows().stream().map(TruthComparison::answerIn))
          .containsExactlyInAnyOrderElementsOf(answer.payments());
      assertThat(warehouse.metrics().rows())
          .map(this::comparable)
          .containsExactlyInAnyOrderElementsOf(
              answer.metrics().stream().map(this::comparable).toList());
      assertThat(warehouse.attemptMetrics().rows())
          .containsExactlyInAnyOrderElementsOf(answer.attemptMetrics());
    }
    pipeline.ok("verify");
  }

  private Verdict withOutcome(Verdict row) {
    return row.outcome() == null && row.order().time() < outcomesFrom
        ? row.withOutcome(Outcome.NOT_ATTEMPTED)
        : row;
  }

  private MinuteMetrics comparable(MinuteMetrics row) {
    return row.group().minute() >= outcomesFrom
        ? row
        : new MinuteMetrics(
            row.group(),
            row.orders(),
            row.paidOrders(),
            row.amount(),
            row.paidAmount(),
            row.payingUsers(),
            row.estimatedOrders(),
            List.of(),
            row.timeToPayHistogram());
  }
}
