package io.paylake.ingest.time;

import static io.paylake.ingest.time.SimulatedShop.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.time.SimulatedShop.Outage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A thousand days of random shops, with nights, closings, restarts and outages. */
@Tag("slow")
class EvidenceSimulationTest {
  private static final long SEED = Long.getLong("paylake.firstSeed", 1);
  private static final int SHOPS = 40;
  private static final int DAYS = 33;

  /**
   * A small shop's first closing cannot be told from an outage of both producers, so each first
   * shows an ordinary week.
   */
  private static final long FIRST_COUNTED = START + 8 * Times.DAY;

  private static final double LEAST_RATE = 10.0 / 3600;
  private static final double GREATEST_RATE = 100;

  /** What became of a shop's hours. */
  private record Outcome(
      int outages, int lacking, List<String> unflagged, int healthy, List<String> suspect) {}

  @Test
  void everyHourThatLacksRecordsIsFlaggedAndAlmostNoOther() {
    List<Outcome> shops =
        IntStream.range(0, SHOPS).parallel().mapToObj(EvidenceSimulationTest::simulate).toList();

    int lacking = shops.stream().mapToInt(Outcome::lacking).sum();
    int healthy = shops.stream().mapToInt(Outcome::healthy).sum();
    List<String> unflagged = shops.stream().flatMap(shop -> shop.unflagged.stream()).toList();
    List<String> suspect = shops.stream().flatMap(shop -> shop.suspect.stream()).toList();
    System.out.printf(
        "Seed %d: %d outages; %d of %d lacking hours unflagged; %d of %d healthy hours suspect.%n%s%n%s%n",
        SEED,
        shops.stream().mapToInt(Outcome::outages).sum(),
        unflagged.size(),
        lacking,
        suspect.size(),
        healthy,
        String.join("\n", unflagged),
        String.join("\n", suspect));
    assertThat(lacking).isGreaterThan(300);
    assertThat(unflagged).isEmpty();
    assertThat(suspect).hasSizeLessThanOrEqualTo(healthy / 1000);
  }

  private static Outcome simulate(int number) {
    var random = new SplittableRandom(SEED * 1_000 + number).split();
    double peak = LEAST_RATE * Math.pow(GREATEST_RATE / LEAST_RATE, number / (SHOPS - 1.0));
    int partitions = new int[] {1, 2, 3, 4, 6, 12}[random.nextInt(6)];

    int kind = random.nextInt(3);
    var shop = new SimulatedShop(random.nextLong(), partitions, hours(kind, peak, random));
    shop.paidInTime = random.nextDouble(0.5, 0.9);
    shop.paidLater = random.nextDouble(0.1);
    shop.meanDelay = random.nextLong(15_000, 180_000);
    shop.subtasks = 1 << random.nextInt(4);
    long end = START + DAYS * Times.DAY;
    for (long from = FIRST_COUNTED + random.nextLong(Times.DAY);
        from < end - 8 * Times.HOUR;
        from += 7 * Times.HOUR + random.nextLong(Times.DAY)) {
      String which =
          List.of("orders-.*", "payments-.*", ".*", "orders-0", "payments-0")
              .get(random.nextInt(5));
      shop.stop(
          which,
          from,
          from + (long) (40_000 * Math.pow(540, random.nextDouble())),
          random.nextBoolean());
    }
    while (shop.now < end) {
      shop.runUntil(Math.min(end, Times.minuteOf(shop.now + random.nextLong(5 * Times.DAY))))
          .restart();
    }
    shop.runUntil(end + 20 * Times.MINUTE);

    return judge(
        shop,
        "shop %d (kind %d, %.0f an hour, %d partitions, %d subtasks, paid after %d s)"
            .formatted(
                number, kind, peak * 3600, partitions, shop.subtasks, shop.meanDelay / 1000));
  }

  /**
   * A shop is open all day with slow nights, or closes at night, or also early on Saturday and on
   * Sunday. Some have a holiday.
   */
  private static LongToDoubleFunction hours(int kind, double peak, SplittableRandom random) {
    double[] volumes = random.doubles(DAYS + 1, 0.7, 1).toArray();
    long[] overtime = random.longs(DAYS + 1, 0, 10 * Times.MINUTE).toArray();
    long holiday = kind == 0 ? -1 : random.nextInt(8, 2 * DAYS);
    long closing = random.nextLong(18 * 4, 23 * 4) * 15 * Times.MINUTE;
    return time -> {
      int day = (int) ((time - START) / Times.DAY);
      long ofDay = (time - START) % Times.DAY;
      double wave = 0.5 - 0.5 * Math.cos(2 * Math.PI * (ofDay - 3 * Times.HOUR) / Times.DAY);
      long closes = overtime[day] + (kind == 2 && day % 7 == 5 ? 14 * Times.HOUR : closing);
      boolean closed =
          ofDay < 8 * Times.HOUR
              || ofDay >= closes
              || day == holiday
              || (kind == 2 && day % 7 == 6);
      return kind > 0 && closed ? 0 : peak * volumes[day] * (0.03 + 0.97 * wave);
    };
  }

  private static Outcome judge(SimulatedShop shop, String name) {
    List<String> unflagged = new ArrayList<>();
    List<String> suspect = new ArrayList<>();
    int lacking = 0;
    int healthy = 0;
    for (long hour = FIRST_COUNTED; hour < START + DAYS * Times.DAY; hour += Times.HOUR) {
      Outage outage = touching(shop, hour);
      long lack = outage == null ? 0 : outage.lack.get(hour);
      long records = shop.recordsByHour.get(hour);
      if (outage == null) {
        healthy++;
        if (shop.suspect.containsKey(hour)) {
          suspect.add("%s at %s: %s".formatted(name, Times.format(hour), shop.suspect.get(hour)));
        }
      } else if (lack > 50
          && lack > 0.02 * records
          && shop.rate.applyAsDouble(outage.from - Times.MINUTE) > 0) {
        lacking++;
        if (!shop.suspect.containsKey(hour)) {
          unflagged.add(
              "%s at %s: %d of %d, from %s for %d s, %s %s"
                  .formatted(
                      name,
                      Times.format(hour),
                      lack,
                      records,
                      Times.format(outage.from),
                      (outage.until - outage.from) / 1000,
                      outage.keepsBacklog,
                      outage.name));
        }
      }
    }
    return new Outcome(shop.outages.size(), lacking, unflagged, healthy, suspect);
  }

  /** An hour needs the payments of a window after it too. */
  private static Outage touching(SimulatedShop shop, long hour) {
    return shop.outages.stream()
        .filter(
            each ->
                each.from < hour + Times.HOUR + Rules.DEFAULT.windowMillis() && each.heardAt > hour)
        .max(Comparator.comparingLong(each -> each.lack.get(hour)))
        .orElse(null);
  }
}
