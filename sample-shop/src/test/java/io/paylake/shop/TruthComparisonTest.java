package io.paylake.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Outcome;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptTally;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TruthComparisonTest {
  private final Traffic traffic = Traffic.shop().withSetbacks().orders(200).rate(1).build();
  private final List<Object> rows = new ArrayList<>();

  @BeforeEach
  void storeTheRightRows() {
    traffic.sales().forEach(sale -> rows.add(sale.verdict()));
    var tally = new AttemptTally();
    traffic
        .sales()
        .flatMap(sale -> sale.attempts().stream())
        .forEach(
            attempt -> {
              rows.add(attempt);
              tally.add(attempt);
            });
    rows.addAll(tally.take());
    assertThat(comparison().isExact()).isTrue();
  }

  private TruthComparison comparison() {
    return TruthComparison.of(traffic.sales(), Sale::verdict, rows.stream());
  }

  @Test
  void findsALostRowAndADoubledOne() {
    Truth truth = Truth.of(traffic);
    long records = truth.orders() + truth.payments() + truth.failedAttempts();

    Object lost = rows.set(0, rows.get(1));

    assertThat(comparison())
        .isEqualTo(new TruthComparison(records - 1, List.of(lost), List.of(rows.get(1))));
  }

  @Test
  void findsAWrongOutcomeALostFailureAndALostMinute() {
    Verdict failed =
        traffic
            .sales()
            .map(Sale::verdict)
            .filter(row -> row.outcome() == Outcome.PAYMENT_FAILED)
            .findFirst()
            .orElseThrow();
    Object failure =
        rows.stream()
            .filter(row -> row instanceof Payment attempt && attempt.failed())
            .findFirst()
            .orElseThrow();

    rows.set(rows.indexOf(failed), failed.withOutcome(Outcome.NOT_ATTEMPTED));
    rows.remove(failure);
    Object minute = rows.remove(rows.size() - 1);

    assertThat(comparison().missing()).containsExactlyInAnyOrder(failed, failure, minute);
    assertThat(comparison().extra()).containsExactly(failed.withOutcome(Outcome.NOT_ATTEMPTED));
  }
}
