package io.paylake.feed.alert;

import static io.paylake.common.Times.MINUTE;
import static io.paylake.feed.alert.AlertedShop.SETTINGS;
import static io.paylake.feed.alert.AlertedShop.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.feed.alert.StepCounts.Attempts;
import io.paylake.feed.alert.StepCounts.Traits;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Memory stays bounded, and the figures fair, with 150,000 of anything. */
class ManySegmentsTest {
  private static final int MANY = 150_000;

  private final List<StepCounts> steps = new ArrayList<>();

  private static void pack(int count, IntFunction<Fact> facts, BiConsumer<Integer, PackedFact> to) {
    var builder = new ShardBatch.Builder();
    for (int index = 0; index < count; index++) {
      builder.add(facts.apply(index), new SourcePosition("topic-0", index, Times.NONE));
    }
    builder.flush(
        batch -> {
          for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
            to.accept(batch.shard(), record);
          }
        });
  }

  private static Payment attempt(String id, long time) {
    return new Payment(id, null, 1, "EUR", Dimensions.of(id), time, Version.EVENT);
  }

  private Trials takeAttempts() {
    Trials all =
        steps.stream()
            .flatMap(step -> step.attempts().stream())
            .map(Attempts::trials)
            .reduce(Trials.NONE, Trials::plus);
    steps.clear();
    return all;
  }

  @Test
  void aBusyValueIsStillWatchedAmongValuesAndCodesThatComeOnce() {
    var detector = new IncidentDetector(SETTINGS);
    for (int step = 0; step < 60; step++) {
      List<Attempts> attempts = new ArrayList<>();
      for (int rare = 0; rare < MANY / 60; rare++) {
        String value = step + "-" + rare;
        attempts.add(
            new Attempts(new Traits(Dimensions.of(value, "card"), rare % 7 == 0, value), 1));
      }
      for (int code = 0; code < 100; code++) {
        String failure = code % 4 == 0 ? "timeout" : step + "/" + code;
        var traits = new Traits(Dimensions.of("busy", "card"), step >= 50, failure);
        attempts.add(new Attempts(traits, 1));
      }
      detector.add(new StepCounts(START + step * StepCounts.MILLIS, attempts, Trials.NONE));
    }

    assertThat(detector.toBytes().length).isLessThan(2 * SegmentMonitors.KEPT_VALUES * 50);
    assertThat(detector.openAndConfirmed(START))
        .singleElement()
        .extracting(each -> each.fall().segment().value(), each -> each.fall().failureCode())
        .containsExactly("busy", "timeout");
  }

  @Test
  void noCodeIsCalledTheCommonestWhereAllDiffer() {
    var codes = new CommonestCode();
    for (int code = 0; code < MANY; code++) {
      codes.add("code-" + code, 1);
    }

    assertThat(codes.commonest()).isNull();
  }

  @Test
  void aFloodOfAttemptsIsSampledFairlyThoughItsFailuresAreReadLastAndThenAllCountAgain() {
    var attempts = new FirstAttempts(Rules.DEFAULT, ErasedUsers.NONE);
    pack(MANY, index -> attempt("ok" + index, START), attempts::add);
    pack(MANY / 4, index -> attempt("no" + index, START).asFailed("c" + index), attempts::add);
    attempts.close(START + MINUTE, steps::add);

    Trials flood = takeAttempts();
    assertThat(flood.total()).isBetween(10_000L, (long) FirstAttempts.MOST_PENDING);
    assertThat(flood.rate()).isCloseTo(0.8, within(0.02));

    for (int minute = 2; minute < 10; minute++) {
      attempts.close(START + minute * MINUTE, steps::add);
    }
    pack(100, index -> attempt("later" + index, START + 10 * MINUTE), attempts::add);
    attempts.close(START + 11 * MINUTE, steps::add);
    assertThat(takeAttempts()).isEqualTo(new Trials(100, 100));
  }

  @Test
  void theEarliestAttemptCountsThoughARetryIsReadBeforeIt() {
    var attempts = new FirstAttempts(Rules.DEFAULT, ErasedUsers.NONE);
    pack(1, unused -> attempt("o1", START + 9_000), attempts::add);
    pack(1, unused -> attempt("o1", START).asFailed(null), attempts::add);
    attempts.close(START + MINUTE, steps::add);

    assertThat(takeAttempts()).isEqualTo(new Trials(0, 1));
  }

  @Test
  void aFloodOfOrdersIsSampledFairlyThoughItsPaymentsAreReadFirst() {
    var early = new EarlyPayments(Rules.DEFAULT);
    pack(MANY, index -> attempt("o" + index, START + (index % 2 * 2 + 1) * MINUTE), early::add);
    pack(MANY, index -> Facts.order("o" + index, START), early::add);
    early.close(START + 5 * MINUTE, steps::add);

    assertThat(steps).hasSize(1);
    assertThat(steps.get(0).earlyPay().total()).isBetween(10_000L, 50_000L);
    assertThat(steps.get(0).earlyPay().rate()).isCloseTo(0.5, within(0.02));
  }
}
