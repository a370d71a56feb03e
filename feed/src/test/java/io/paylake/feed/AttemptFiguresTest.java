package io.paylake.feed;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Payment;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.Rules;
import io.paylake.feed.publish.Sums;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AttemptFiguresTest {
  private final FeedTimeline feed = new FeedTimeline(Rules.DEFAULT, at("10:00"));
  private final Payment declined = payment("a", "p", at("10:01"), 40).asFailed("declined");
  private final Payment paid = payment("b", at("10:01:30"));

  private static List<String> counts(Iterable<AttemptMetrics> rows) {
    List<String> counts = new ArrayList<>();
    rows.forEach(row -> counts.add(row.succeeded() + " of " + (row.succeeded() + row.failed())));
    return counts;
  }

  @Test
  void aFailureShowsAtOnceAndPaysNothing() {
    feed.watermark(at("10:00"));
    feed.send(order("a", at("10:00")), declined, declined);

    assertThat(counts(feed.attempts.values())).containsExactly("0 of 1");
    assertThat(feed.minutes.values()).map(Sums::paid).containsExactly(0L);

    feed.watermark(at("10:10:01"));
    feed.observer.stored(List.of(), List.of(declined));
    feed.observer.flush();
    feed.figures.close(at("10:30"));
    assertThat(feed.alerts).containsExactly("a UNPAID");
    assertThat(feed.payments).isEmpty();
  }

  @Test
  void aMinuteIsFinalOnlyOnceTheJoinHoldsNoneOfItsAttempts() {
    feed.observer.stored(List.of(), List.of(declined, paid));
    feed.observer.flush();

    feed.figures.close(at("10:02:59.998"));
    assertThat(feed.finalAttempts).isEmpty();
    feed.figures.close(at("10:02:59.999"));
    feed.figures.close(at("10:30"));
    assertThat(counts(feed.finalAttempts)).containsExactly("1 of 2");
  }

  @Test
  void aRestartKeepsTheAttemptsThatHaveLeftTheJoin() {
    feed.observer.stored(List.of(), List.of(declined));
    feed.observer.flush();
    var next = new FeedTimeline(Rules.DEFAULT, at("10:05"), at("10:05"));
    feed.figures.attemptsState().forEach(next.figures::restoreAttempts);

    next.watermark(at("10:05"));
    next.send(paid);

    assertThat(counts(next.attempts.values())).containsExactly("1 of 2");
  }

  @Test
  void withNoStateOfAttemptsTheMinutesThatMayLackSomeAreSkipped() {
    var next = new FeedTimeline(Rules.DEFAULT, at("10:05"), at("10:05"));
    List<Payment> payments = List.of(paid, payment("c", at("10:06")));
    next.watermark(at("10:05"));
    next.send(payments.toArray(Fact[]::new));
    next.observer.stored(List.of(), payments);
    next.observer.flush();
    next.figures.close(at("10:30"));

    assertThat(next.attempts.keySet()).map(group -> group.minute()).containsExactly(at("10:06"));
  }

  @Test
  void figuresEqualTheAnswerOverWhatHasArrivedInAnyOrder() {
    var random = new Random(11);
    List<Fact> all = new ArrayList<>();
    for (int number = 0; number < 500; number++) {
      all.add(order("o" + number, at("10:00")));
      var provider = Dimensions.of("psp" + random.nextInt(2));
      for (int left = random.nextInt(6); left > 0; left--) {
        Payment attempt =
            payment(
                "o" + number,
                "p" + random.nextInt(2),
                at("10:00") + random.nextInt(4) * 40_000L,
                50);
        all.add(
            (random.nextBoolean() ? attempt : attempt.asFailed("declined"))
                .withDimensions(provider));
      }
    }
    Collections.shuffle(all, random);
    feed.watermark(at("10:00"));
    feed.send(all.toArray(Fact[]::new));

    var answer = new NaiveAnswer(Rules.DEFAULT, all);
    assertThat(feed.attempts.values())
        .containsExactlyInAnyOrderElementsOf(answer.attemptMetrics())
        .hasSize(6);
    assertThat(feed.payments.values())
        .map(Sums::count)
        .containsExactly((long) answer.payments().size());
  }
}
