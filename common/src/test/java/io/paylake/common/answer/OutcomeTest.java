package io.paylake.common.answer;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.Version.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Why an order of 10:00 went unpaid, and which failures are one and the same. */
class OutcomeTest {
  private static final Order ORDER = order("o", at("10:00"));
  private static final Rules FULLY =
      new Rules(600_000, 60_000, 30_000, Times.DAY, Rules.PaidWhen.FULLY_PAID);

  private static Payment failure(String time, String code, Kind kind) {
    Version version = kind == Kind.EVENT ? Version.EVENT : Version.at(kind, at(time));
    return (Payment) payment("o", "p", at(time), 100).asFailed(code).withVersion(version);
  }

  private static Order cancelledAt(long time) {
    return (Order) ORDER.asCancelled().withVersion(Version.at(Kind.UPDATE, time));
  }

  @Test
  void theOutcomeIsTheFirstThatHolds() {
    Payment failed = failure("10:01", "declined", Kind.EVENT);
    Payment part = payment("o", "part", at("10:02"), 40);
    Payment rest = payment("o", "rest", at("10:03"), 60);
    Order cancelled = cancelledAt(at("10:10"));

    assertThat(
            Stream.of(
                FULLY.judge(cancelled, List.of(failed, part, rest)),
                FULLY.judge(cancelled, List.of(failed, part)),
                FULLY.judge(ORDER, List.of(part, failed)),
                FULLY.judge(ORDER, List.of(failed)),
                FULLY.judge(ORDER, List.of())))
        .map(Verdict::outcome)
        .containsExactly(Outcome.values());
  }

  @ParameterizedTest
  @CsvSource({
    "09:58:59.999, NOT_ATTEMPTED",
    "09:59, PAYMENT_FAILED",
    "10:10, PAYMENT_FAILED",
    "10:10:00.001, NOT_ATTEMPTED"
  })
  void aFailureMattersInsideTheWindowAndPaysNothing(String time, Outcome outcome) {
    Verdict verdict = Rules.DEFAULT.judge(ORDER, List.of(failure(time, null, Kind.EVENT)));

    assertThat(verdict.outcome()).isEqualTo(outcome);
    assertThat(verdict.paidAmount()).isZero();
  }

  @Test
  void aCancellationThatIsLaterOrUndatedLeavesTheNextOutcomeAndADoubt() {
    for (Order order : List.of(cancelledAt(at("10:10:00.001")), ORDER.asCancelled())) {
      Verdict verdict = Rules.DEFAULT.judge(order, List.of());

      assertThat(verdict.outcome()).isEqualTo(Outcome.NOT_ATTEMPTED);
      assertThat(verdict.isUncertain()).isTrue();
      assertThat(Rules.DEFAULT.judge(order, List.of(payment("o", at("10:01")))).isUncertain())
          .isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "10:01, declined, EVENT, 1", "10:02, declined, EVENT, 2", "10:02, declined, TRANSITION, 2",
    "10:02, declined, UPDATE, 1", "23:00, declined, SNAPSHOT, 1", "10:02, timeout, UPDATE, 2"
  })
  void aSecondReportIsAFurtherFailureUnlessItMayBeTheSameAndASuccessTakesNoneBack(
      String time, String code, Kind kind, int failures) {
    record Item(Fact fact) implements OrderMatcher.Item {}
    List<Item> standing =
        new ArrayList<>(
            Stream.of(
                    failure(time, code, kind),
                    payment("o", "p", at("10:05"), 100),
                    failure("10:01", "declined", kind == Kind.EVENT ? kind : Kind.INSERT))
                .map(Item::new)
                .toList());

    new Repeats<Item>(Rules.DEFAULT, (left, right) -> 0)
        .remove(standing, (repeat, how) -> assertThat(how.isRejected()).isFalse());

    assertThat(standing)
        .hasSize(failures + 1)
        .filteredOn(item -> item.fact().failed())
        .hasSize(failures);
  }
}
