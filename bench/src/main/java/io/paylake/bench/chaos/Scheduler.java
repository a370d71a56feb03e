package io.paylake.bench.chaos;

import io.paylake.common.Fact;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.diagnostics.status.HourSummary;
import io.paylake.shop.Traffic;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes each hour as soon as {@code wait} would release it, and requires that outages have then
 * kept from it no more than 2% of its records, or no more than 50.
 */
final class Scheduler {
  private static final double MOST_SHARE = 0.02;
  private static final int MOST_RECORDS = 50;

  private final Config config;
  private final Producers producers;
  private final NavigableMap<Long, List<Fact>> unreleased;
  private final Set<Long> heldBack = new HashSet<>();
  private int released;

  Scheduler(Config config, Traffic traffic, Producers producers) {
    this.config = config;
    this.producers = producers;
    this.unreleased =
        traffic
            .sales()
            .<Fact>flatMap(sale -> Stream.concat(Stream.of(sale.order()), sale.attempts().stream()))
            .collect(
                Collectors.groupingBy(
                    fact -> Times.hourOf(fact.time()), TreeMap::new, Collectors.toList()));
  }

  void poll(Warehouse warehouse) {
    for (long hour : List.copyOf(unreleased.headMap(warehouse.frontier().read()).keySet())) {
      if (HourSummary.obstacle(config, hour, hour + Times.HOUR, false) == null) {
        check(hour, unreleased.remove(hour), warehouse);
        released++;
      } else {
        heldBack.add(hour);
      }
    }
  }

  private void check(long hour, List<Fact> truth, Warehouse warehouse) {
    Set<Fact> stored = new HashSet<>();
    warehouse
        .orders()
        .refresh()
        .rows(hour, hour + Times.HOUR)
        .forEach(row -> stored.add(TruthComparison.answerIn(row).order()));
    for (var table : List.of(warehouse.payments(), warehouse.failedPayments())) {
      table
          .refresh()
          .rows(hour, hour + Times.HOUR)
          .forEach(row -> stored.add(TruthComparison.answerIn(row)));
    }
    long lack = truth.stream().filter(fact -> !stored.contains(fact) && wasWithheld(fact)).count();
    if (lack > MOST_RECORDS && lack > MOST_SHARE * truth.size()) {
      throw new PaylakeException(
          "The hour from %s was released without %d of its %d records."
              .formatted(Times.format(hour), lack, truth.size()));
    }
  }

  /** A straggler would have been late without the outage too. */
  private boolean wasWithheld(Fact fact) {
    return producers.dueTimes(new Producers.Withheld(fact.input(), fact.orderId())).stream()
        .anyMatch(due -> Math.abs(due - fact.time()) < Times.MINUTE);
  }

  int released() {
    return released;
  }

  int heldBack() {
    return heldBack.size();
  }

  int unreleased() {
    return unreleased.size();
  }
}
