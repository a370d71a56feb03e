package io.paylake.common.answer;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnswerTest {
  private static final Rules ANY = Rules.DEFAULT;
  private static final Rules FULLY =
      new Rules(600_000, 60_000, 30_000, Times.DAY, Rules.PaidWhen.FULLY_PAID);
  private static final Order ORDER = order("o", at("10:00"), 100);

  @Test
  void aPartPaymentPaysOnlyUnderAnyPayment() {
    var payments = List.of(payment("o", "a", at("10:01"), 30), payment("o", "b", at("10:11"), 70));
    var thirty = new BigDecimal("30.0000");

    assertThat(ANY.judge(ORDER, payments))
        .isEqualTo(new Verdict(ORDER, Outcome.PAID, "a", at("10:01"), thirty, false, null));
    assertThat(FULLY.judge(ORDER, payments))
        .isEqualTo(new Verdict(ORDER, Outcome.PARTLY_PAID, null, Times.NONE, thirty, false, null));
  }

  @Test
  void thePaymentThatCompletesTheAmountDecides() {
    var payments =
        List.of(
            payment("o", "c", at("10:05"), 5),
            payment("o", "b", at("10:02"), 70),
            payment("o", "a", at("10:02"), 30));

    assertThat(FULLY.judge(ORDER, payments))
        .isEqualTo(
            new Verdict(
                ORDER, Outcome.PAID, "b", at("10:02"), new BigDecimal("105.0000"), false, null));
  }

  @Test
  void onlyAnotherNamedCurrencyDoesNotCount() {
    assertThat(ANY.counts(ORDER, inCurrency("USD"))).isFalse();
    assertThat(ANY.counts(ORDER, inCurrency(null))).isTrue();
  }

  @Test
  void sumsOutgrowALong() {
    var huge = new Order("o", "u", Money.MAX, null, Dimensions.NONE, at("10:00"), Version.EVENT);
    var tally = new Tally(ANY);
    for (int count = 0; count < 100; count++) {
      tally.add(ANY.judge(huge, List.of()));
    }
    var merged = new Tally(ANY);
    merged.merge(tally.toBytes());

    assertThat(merged.finish().get(0).amount()).isEqualTo("9999999999999999.9900");
  }

  @Test
  void theHistogramCountsEarlyPaymentsAsZeroAndIncludesTheDeadline() {
    var tally = new Tally(ANY);
    for (String time : List.of("09:59:30", "10:00:29.999", "10:00:30", "10:10")) {
      tally.add(ANY.judge(ORDER, List.of(payment("o", at(time)))));
    }
    MinuteMetrics row = tally.finish().get(0);

    assertThat(row.timeToPayHistogram()).startsWith(2L, 1L, 0L).endsWith(0L, 1L);
    assertThat(row.payingUsers()).isOne();
  }

  @Test
  void aConflictExtendsTheHorizon() {
    long start = at("00:00");
    Order first = order("o", start);
    Order second = order("o", start + Times.DAY);
    Order third = order("o", start + 2 * Times.DAY);
    Order reused = order("o", start + 3 * Times.DAY + 1);

    Matched matched = Matched.of(List.of(reused, third, first, second, second));
    assertThat(matched.originals).containsExactly(first, reused);
    assertThat(matched.duplicates).containsExactly(second);
    assertThat(matched.conflicts).containsExactly(second, third);
  }

  @Test
  void anInsertBeatsARestatedRowOfTheSameTime() {
    var cheaper =
        new Order("o", "user-o", 1, "EUR", Dimensions.NONE, at("10:00"), Version.RESTATED);

    assertThat(Matched.of(List.of(cheaper, ORDER)).originals).containsExactly(ORDER);
  }

  @Test
  void paymentsWithoutIdsDifferByTimeOrAmount() {
    Payment first = payment("o", null, at("10:01"), 5);
    var all =
        List.of(
            first, first, payment("o", null, at("10:01"), 6), payment("o", null, at("10:02"), 5));

    Matched repeats = Matched.of(all);

    assertThat(repeats.originals).hasSize(3);
    assertThat(repeats.duplicates).containsExactly(first);
  }

  @Test
  void aFullRowBeatsOneOfTheSameTimeWithAnyFieldBlank() {
    long time = at("10:00");
    var both = Dimensions.of("north", "web");
    var full = new Order("o", "u", 5, "EUR", both, time, Version.EVENT);
    for (Order blank :
        List.of(
            new Order("o", null, 5, "EUR", both, time, Version.EVENT),
            new Order("o", "u", Money.ABSENT, "EUR", both, time, Version.EVENT),
            new Order("o", "u", 5, null, both, time, Version.EVENT),
            new Order("o", "u", 5, "EUR", Dimensions.of(null, "web"), time, Version.EVENT),
            new Order("o", "u", 5, "EUR", Dimensions.of("north", null), time, Version.EVENT))) {
      Matched matched = Matched.of(List.of(blank, full));
      assertThat(matched.originals).containsExactly(full);
      assertThat(matched.conflicts).containsExactly(blank);
    }
  }

  @Test
  void theNaiveAnswerAlsoKeepsTheRowWithAnAmount() {
    var blank =
        new Order("o", "user-o", Money.ABSENT, "EUR", Dimensions.NONE, at("10:00"), Version.EVENT);

    assertThat(new NaiveAnswer(List.of(blank, ORDER)).verdicts())
        .containsExactly(ANY.judge(ORDER, List.of()));
  }

  @Test
  void aPaymentIsMatchedToTheOneOrderOfItsIdForWhichItCounts() {
    Order reused = order("o", at("10:00") + 2 * Times.DAY);
    Payment forReused = payment("o", "q", reused.time(), 1);
    Payment tooLate = payment("o", "r", at("10:11"), 1);
    Matched matched =
        Matched.of(List.of(forReused, order("other", reused.time()), tooLate, reused, ORDER));
    assertThat(matched.countsFor).containsOnly(entry(forReused, reused), entry(tooLate, null));
  }

  @Test
  void aPredecessorMakesARepeatAndIsNotReportedItself() {
    Order later = order("o", at("11:00"));
    var matched = new Matched();
    new OrderMatcher<Given>(ANY, (first, second) -> 0)
        .match(List.of(new Given(later, false), new Given(ORDER, true)), matched);
    assertThat(matched.originals).isEmpty();
    assertThat(matched.conflicts).containsExactly(later);
  }

  private record Given(Fact fact, boolean isPredecessorOnly) implements OrderMatcher.Item {}

  /** What the matcher said of each record. */
  private static final class Matched implements OrderMatcher.Listener<Given> {
    final List<Fact> originals = new ArrayList<>();
    final List<Fact> duplicates = new ArrayList<>();
    final List<Fact> conflicts = new ArrayList<>();
    final Map<Fact, Order> countsFor = new HashMap<>();

    static Matched of(List<? extends Fact> facts) {
      var matched = new Matched();
      new OrderMatcher<Given>(ANY, (first, second) -> 0)
          .match(facts.stream().map(fact -> new Given(fact, false)).toList(), matched);
      return matched;
    }

    @Override
    public void onRepeat(Given record, OrderMatcher.Repeat kind) {
      (kind == OrderMatcher.Repeat.DUPLICATE ? duplicates : conflicts).add(record.fact());
    }

    @Override
    public void onOrder(Given record, Verdict verdict) {
      originals.add(record.fact());
    }

    @Override
    public void onPayment(Given record, Order order) {
      originals.add(record.fact());
      countsFor.put(record.fact(), order);
    }
  }

  private static Payment inCurrency(String currency) {
    return new Payment("o", "p", 1, currency, Dimensions.NONE, at("10:01"), Version.EVENT);
  }
}
