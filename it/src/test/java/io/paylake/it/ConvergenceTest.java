package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.RandomShop;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.shop.TestKafka;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.PaymentRow;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole product against a brute-force answer, over random delays, repeats and parallelism. */
class ConvergenceTest {
  private static final int PARTITIONS = 3;
  private static final int RUNS = 3;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void reconciledTablesHoldTheAnswerAndEveryRowIsAccountedFor(long seed) {
    var random = new Random(seed);
    List<Fact> facts =
        RandomShop.withFailures(random, 600, seed * Times.HOUR, 2 * Times.HOUR).stream()
            .map(RandomShop.Arriving::fact)
            .toList();
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), PARTITIONS)
            .set("payments.failed-when", "{status: [FAILED]}")
            .set("payments.fields", "{failure: failure}");

    for (int run = 1; run <= RUNS; run++) {
      List<Fact> share = facts.subList(facts.size() * (run - 1) / RUNS, facts.size() * run / RUNS);
      TestKafka.shared()
          .send(
              share.stream()
                  .map(fact -> pipeline.record(fact, random.nextInt(PARTITIONS), fact.time()))
                  .toList());
      pipeline.set("flink", "{parallelism.default: %d}".formatted(1 + random.nextInt(4)));
      pipeline.ok("run", run == RUNS ? "--drain" : "--once");
      if (run == 2 && seed == 2) {
        pipeline.ok("reconcile");
      }
    }

    assertHoldsTheAnswer(pipeline, new NaiveAnswer(facts));
    assertThat(pipeline.lines("FROM late_records")).isNotEmpty();
    assertThat(
            pipeline.lines(
                """
                SELECT sum(rows_read), sum(stored + late + duplicates + filtered + rejected), sum(open)
                FROM progress WHERE sequence = (SELECT max(sequence) FROM progress)"""))
        .containsExactly(facts.size() + "," + facts.size() + ",0");
    pipeline.ok("verify");
  }

  private static void assertHoldsTheAnswer(Pipeline pipeline, NaiveAnswer answer) {
    assertThat(
            pipeline.lines(
                """
                SELECT order_id, epoch_ms(order_time), amount, coalesce(payment_id, 'null'),
                  paid_in_time, paid_amount, outcome
                FROM orders"""))
        .containsExactlyInAnyOrderElementsOf(
            answer.verdicts().stream().map(ConvergenceTest::line).toList());
    assertThat(pipeline.lines("SELECT order_id, payment_id, epoch_ms(pay_time) FROM payments"))
        .containsExactlyInAnyOrderElementsOf(
            answer.payments().stream()
                .map(
                    payment -> payment.orderId() + "," + payment.paymentId() + "," + payment.time())
                .toList());
    try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
      assertThat(warehouse.metrics().rows()).containsExactlyInAnyOrderElementsOf(answer.metrics());
      assertThat(warehouse.failedPayments().rows())
          .map(PaymentRow::payment)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(answer.failures());
      assertThat(warehouse.attemptMetrics().rows())
          .containsExactlyInAnyOrderElementsOf(answer.attemptMetrics());
    }
  }

  private static String line(Verdict verdict) {
    return "%s,%d,%s,%s,%s,%s,%s"
        .formatted(
            verdict.order().orderId(),
            verdict.order().time(),
            Money.toDecimal(verdict.order().amount()),
            verdict.paymentId(),
            verdict.paidInTime(),
            verdict.paidAmount(),
            verdict.outcome().label());
  }
}
