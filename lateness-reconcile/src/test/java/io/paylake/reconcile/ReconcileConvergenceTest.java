package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.money;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.RandomRows;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Sizing;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.Correction.Changes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random records arrive on time or late, and every run must equal the naive answer so far. */
class ReconcileConvergenceTest {
  private static final long START = at("08:00");
  private static final int HOURS = 30;
  private static final int ROUNDS = 5;
  private static final ReconcileRequest ACCEPTING_REPEATS =
      new ReconcileRequest(false, Long.MIN_VALUE, Long.MAX_VALUE, false, false, true);
  private static final List<String[]> SETTINGS =
      List.of(
          new String[] {"dedupe-horizon: 3h"},
          new String[] {"dedupe-horizon: 11m", "paid-when: fully-paid"},
          new String[] {"dedupe-horizon: 9000s", "window: 4530s", "clock-skew: 90s"},
          new String[] {"dedupe-horizon: 7h", "clock-skew: 0", "time-zone: Asia/Kolkata"});

  private final List<Fact> delivered = new ArrayList<>();
  private final List<Fact> stored = new ArrayList<>();
  private Random random;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("paylake.seeds", SETTINGS.size()));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void reconciledTimeEqualsTheNaiveAnswer(int seed, @TempDir Path folder) {
    random = new Random(seed);
    try (var lake = new Lake(folder, SETTINGS.get(seed % SETTINGS.size()))) {
      Rules rules = lake.config.rules();
      List<Fact> undelivered = records(rules);
      long frontier = START;
      for (int round = 1; round <= ROUNDS; round++) {
        boolean last = round == ROUNDS;
        long next = last ? START + 3 * Times.DAY : frontier + random.nextInt(14) * Times.HOUR;
        // A trickle leaves most hours untouched, so that repeats must be found from afar.
        double lateShare = last ? 1 : random.nextBoolean() ? 0.3 : 0.01;
        deliver(lake, undelivered, frontier, next, lateShare);
        lake.progress(last ? 0 : random.nextInt(2), Times.NONE).seal(next);
        frontier = next;
        var sizing = new Sizing(1 + random.nextInt(2), random.nextBoolean() ? 60 : 10_000);
        long until =
            new Reconciler(
                    new BatchOptions(lake.config, sizing, Map.of()), Reconciler.Listener.NONE)
                .reconcile(ACCEPTING_REPEATS)
                .readyUntil();

        lake.assertHoldsTheAnswer(delivered, until);
        assertThat(lake.pending()).allMatch(fact -> fact.time() >= until);
        checkCounts(lake, Input.ORDERS, lake.orders().size());
        checkCounts(
            lake,
            Input.PAYMENTS,
            lake.payments().size() + lake.warehouse.failedPayments().refresh().rows().size());
      }
      assertThat(undelivered).isEmpty();
      assertThat(lake.rejects()).isNotEmpty();
    }
  }

  private void deliver(Lake lake, List<Fact> undelivered, long from, long to, double lateShare) {
    Rules rules = lake.config.rules();
    var known = new NaiveAnswer(rules, delivered);
    List<Fact> onTime = new ArrayList<>();
    List<Fact> late = new ArrayList<>();
    List<Fact> conflicts = new ArrayList<>();
    List<Fact> deferred = new ArrayList<>();
    for (Fact fact : List.copyOf(undelivered)) {
      boolean sealed = fact.time() < from + (fact instanceof Payment ? rules.windowMillis() : 0);
      boolean arrives =
          sealed
              ? random.nextDouble() < lateShare
              : lateShare == 1 || (fact.time() < to + 2 * Times.HOUR && random.nextInt(4) > 0);
      if (arrives) {
        boolean seenAsConflict =
            fact.version().changedAt() == Times.NONE
                && known.hasEarlierCopy(fact)
                && random.nextBoolean();
        boolean setAside =
            sealed || random.nextInt(20) == 0 || fact.version().kind() == Version.Kind.SNAPSHOT;
        boolean deferrable =
            rules.isOverdueUpdate(fact)
                || (fact instanceof Payment payment && Rules.mayBeStoredAlready(payment));
        if (deferrable && (setAside || random.nextBoolean())) {
          deferred.add(fact);
        } else {
          (setAside ? late : seenAsConflict ? conflicts : onTime).add(fact);
        }
        undelivered.remove(fact);
        delivered.add(fact);
      }
    }
    stored.addAll(onTime);
    lake.store(onTime.toArray(Fact[]::new))
        .late(late.toArray(Fact[]::new))
        .queue(LateRecord.Origin.UPDATE, deferred.toArray(Fact[]::new))
        .conflict(conflicts.toArray(Fact[]::new));
  }

  private void checkCounts(Lake lake, Input input, int rows) {
    long expected = stored.stream().filter(fact -> fact.input() == input).count();
    for (Correction row : lake.warehouse.corrections().refresh().rows()) {
      Changes changes = input == Input.ORDERS ? row.orders() : row.payments();
      expected += changes.inserted() - changes.evicted();
      assertThat(changes.applied() + changes.evicted())
          .isEqualTo(
              changes.inserted()
                  + changes.duplicates()
                  + changes.conflicts()
                  + changes.superseded());
    }
    assertThat(rows).isEqualTo(expected);
  }

  /**
   * Makes chains of repeats whose gaps, and payments whose delays, sit on and around the limits.
   */
  private List<Fact> records(Rules rules) {
    long window = rules.windowMillis();
    long horizon = rules.horizonMillis();
    List<Fact> records = new ArrayList<>();
    for (int number = 0; number < 150; number++) {
      String id = "o" + number;
      long hour = START + random.nextInt(HOURS) * Times.HOUR;
      long time = hour + pick(0, -1, -window, random.nextLong(Times.HOUR));
      for (int copy = random.nextInt(4); copy >= 0; copy--) {
        long amount = money(100 + random.nextInt(2));
        boolean restated = random.nextInt(8) == 0;
        records.add(
            new Order(
                id,
                "u" + number % 7,
                amount,
                "EUR",
                Dimensions.NONE,
                time,
                restated ? Version.RESTATED : Version.EVENT));
        for (int payment = random.nextInt(3); payment > 0; payment--) {
          long skew = rules.skewMillis();
          long paid = time + pick(window, window + 1, -skew, -skew - 1, random.nextLong(window));
          String paymentId = random.nextInt(5) == 0 ? null : "p" + random.nextInt(2);
          long part = money(pick(50, 101));
          records.add(
              new Payment(id, paymentId, part, "EUR", Dimensions.NONE, paid, Version.EVENT));
          if (random.nextInt(3) == 0) {
            long other = paid - pick(0, horizon, horizon + 1, random.nextLong(horizon));
            records.add(
                new Payment(id, paymentId, part, "EUR", Dimensions.NONE, other, Version.EVENT));
          }
        }
        time += pick(0, horizon, horizon + 1, random.nextLong(horizon));
      }
    }
    var rows = new RandomRows(random, window, 2 * horizon + 5 * Times.HOUR);
    for (int number = 0; number < 150; number++) {
      records.addAll(
          rows.history(
              "row" + number,
              START
                  + random.nextInt(HOURS) * Times.HOUR
                  + pick(0, -1, -window, random.nextLong(Times.HOUR))));
    }
    records.removeIf(fact -> fact.time() >= START + 3 * Times.DAY);
    return records;
  }

  private long pick(long... values) {
    return values[random.nextInt(values.length)];
  }
}
