package io.paylake.it.repair;

import io.paylake.cli.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any sequence of repairs, with the stream running between them, the tables are those of a
 * fresh warehouse.
 */
@Tag("slow")
class RepairConvergenceTest {
  private static final int STEPS = 8;
  private static final Map<String, List<String>> CHOICES =
      new TreeMap<>(
          Map.of(
              "window",
              List.of("4m", "10m", "20m", "70m"),
              "clock-skew",
              List.of("0s", "60s", "7s"),
              "paid-when",
              List.of("any-payment", "fully-paid"),
              "time-zone",
              List.of("UTC", "Asia/Kolkata", "America/Chicago"),
              "dedupe-horizon",
              List.of("24h", "30h"),
              "warehouse.partition",
              List.of("day", "hour"),
              "orders.dimensions",
              List.of("[]", "[region]", "[channel, region]", "{area: region}"),
              "payments.dimensions",
              List.of("[]", "[status]"),
              "payments.failed-when",
              List.of("{status: [FAILED]}", "{status: [FAILED]}", "{status: [NONE]}"),
              "payments.where",
              List.of("{status: [PAID]}", "{status: [PAID, FAILED]}")));

  @TempDir Path folder;

  private Random random;
  private LocalShop shop;
  private int copies;

  static LongStream seeds() {
    return LongStream.rangeClosed(
        Integer.getInteger("paylake.firstSeed", 1), Integer.getInteger("paylake.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Timeout(300)
  void repairedTablesEqualFreshOnes(long seed) throws Exception {
    random = new Random(new SplittableRandom(seed).nextLong());
    shop = seed % 3 == 0 ? LocalShop.onFiles(folder, seed) : LocalShop.onKafka(folder, seed);
    shop.set("payments.failed-when", seed % 2 == 0 ? "{status: [FAILED]}" : "{status: [NONE]}");
    shop.trade(30 + random.nextInt(150)).pipeline.ok("run", "--once");
    List<Integer> kinds = new ArrayList<>(List.of(0, 1, 2, 3, 4));
    random.ints(STEPS - kinds.size(), 0, 3).forEach(kinds::add);
    Collections.shuffle(kinds, random);
    for (int kind : kinds) {
      repair(kind);
      shop.pipeline.ok("verify");
      goOn();
    }
    shop.assertEndsAsFresh();
  }

  private void repair(int kind) throws IOException {
    switch (kind) {
      case 0 ->
          restate(
              () ->
                  shop.zone(
                      pick(List.of("UTC", "Europe/Berlin", "Asia/Shanghai", "America/New_York"))));
      case 1 ->
          restate(
              () -> {
                for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                  String key = pick(List.copyOf(CHOICES.keySet()));
                  shop.set(key, pick(CHOICES.get(key)));
                }
              });
      case 2 -> shop.delete("hash(order_id) %% 11 = %d".formatted(random.nextInt(11)));
      case 3 -> shop.erase("user" + random.nextInt(12) + "x");
      default -> {
        String next = "warehouse-" + copies++;
        shop.pipeline.ok("copy", "--to", shop.configFor(next));
        shop.pipeline.set("warehouse.path", next);
      }
    }
  }

  private void restate(Runnable change) {
    change.run();
    Cli.Result first = shop.pipeline.ok("restate");
    if (first.out().contains("Done in") && random.nextInt(3) == 0) {
      shop.pipeline.ok("reconcile", "--undo", LocalShop.runOf(first));
      shop.pipeline.ok("verify");
      shop.pipeline.ok("restate");
    }
  }

  private void goOn() throws Exception {
    int way = random.nextInt(6);
    if (way == 0) {
      return;
    }
    shop.trade(5 + random.nextInt(70))
        .pipeline
        .set("flink", "{parallelism.default: %d}".formatted(1 + random.nextInt(3)));
    if (way == 1) {
      shop.startAndCommit().close();
    } else {
      shop.pipeline.ok("run", way == 2 ? "--drain" : "--once");
    }
    if (way == 3) {
      shop.pipeline.ok("reconcile");
    }
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
