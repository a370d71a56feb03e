package io.paylake.cli;

import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.ConfigException;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code generate} that say what the traffic is like. */
final class TrafficOptions {
  private static final Duration USUAL_DURATION = Duration.ofHours(1);
  private static final Duration LONGEST = Duration.ofDays(3650);

  @Option(names = "--orders", paramLabel = "N", description = "How many orders to place.")
  private @Nullable Long orders;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "The event time over which orders are placed (default: 1h).")
  private @Nullable Duration duration;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Orders a second of event time (default: 10; 1000 for the plain profile).")
  private @Nullable Double rate;

  @Option(
      names = "--start",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description =
          "The first order's time, as in 2026-03-01T09:00:00Z (default: the last hour"
              + " from which all arrives before now; with --real-time, now).")
  private @Nullable Long start;

  @Option(
      names = "--real-time",
      description = "Send no record before the wall clock reaches its time of arrival.")
  private boolean realTime;

  @Option(names = "--seed", paramLabel = "N", description = "With --start, fixes every byte.")
  private long seed = 1;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description = "shop (the default), or plain: the benchmarks' even workload.")
  private Traffic.Profile profile = Traffic.Profile.SHOP;

  @Option(
      names = "--disorder",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description = "Orders that arrive up to 4 s out of order (default: 30%%).")
  private double disorder = 0.3;

  @Option(
      names = "--late",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description = "Records held back until their window has closed, by up to 47 minutes more.")
  private double late;

  @Option(
      names = "--duplicates",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description = "Records sent twice.")
  private double duplicates;

  @Option(
      names = "--dirty",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description = "Records of which a damaged copy is sent too.")
  private double dirty;

  @Option(
      names = "--hot-user",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description = "Orders placed by one single user.")
  private double hotUser;

  @Option(
      names = "--failures",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description =
          "Attempts that fail, up to 50%% (default: 12%% in a shop whose configuration reads them).")
  private @Nullable Double failures;

  @Option(
      names = "--cancellations",
      paramLabel = "SHARE",
      converter = ShareConverter.class,
      description =
          "Abandoned orders that are cancelled (default: 25%% in a shop whose configuration reads them).")
  private @Nullable Double cancellations;

  @Option(names = "--uuid-ids", description = "Use UUIDs as order and payment ids.")
  private boolean uuidIds;

  boolean realTime() {
    return realTime;
  }

  /** Unless asked, it gives a status only to an input whose reader is known to understand it. */
  Traffic traffic(Rules rules, Predicate<Input> readsStatus) {
    boolean shop = profile == Traffic.Profile.SHOP;
    Traffic.Builder builder = shop ? Traffic.shop() : Traffic.plain();
    size(builder);
    require(
        failures == null || failures <= Traffic.MOST_FAILURES, "--failures must be at most 50%.");
    builder.failures(
        Objects.requireNonNullElse(
            failures, shop && readsStatus.test(Input.PAYMENTS) ? Traffic.USUAL_FAILURES : 0));
    builder.cancellations(
        Objects.requireNonNullElse(
            cancellations,
            shop && readsStatus.test(Input.ORDERS) ? Traffic.USUAL_CANCELLATIONS : 0));
    if (start != null || realTime) {
      builder.start(start != null ? start : System.currentTimeMillis());
    }
    Traffic traffic =
        builder
            .seed(seed)
            .window(rules.windowMillis(), rules.skewMillis())
            .disorder(disorder)
            .late(late)
            .duplicates(duplicates)
            .dirty(dirty)
            .hotUser(hotUser)
            .uuidIds(uuidIds)
            .build();
    require(traffic.orders() > 0, "The rate and duration give no order. Raise one of them.");
    require(
        traffic.orders() <= TrafficSender.MOST_ORDERS
            && traffic.durationMillis() <= LONGEST.toMillis(),
        "The traffic would last over 10 years or hold over a trillion orders. Ask for less.");
    return traffic;
  }

  /** Any two of count, duration and rate give the third. */
  private void size(Traffic.Builder builder) {
    require(orders == null || orders > 0, "--orders is " + orders + ", but must be at least 1.");
    require(rate == null || rate > 0, "--rate is " + rate + ", but must be more than zero.");
    require(duration == null || !duration.isZero(), "--duration must be more than zero.");
    double seconds = (duration != null ? duration : USUAL_DURATION).toMillis() / 1000.0;
    if (orders != null && duration != null) {
      require(rate == null, "Give at most two of --orders, --duration and --rate.");
      builder.rate(orders / seconds);
    } else if (rate != null) {
      require(Double.isFinite(rate), "--rate must be a number.");
      builder.rate(rate);
    }
    builder.orders(orders != null ? orders : Math.round(builder.build().rate() * seconds));
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new ConfigException(problem);
    }
  }

  static final class ShareConverter implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (text.matches("\\d*\\.?\\d+%?")) {
        double share = Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1);
        if (share <= 1) {
          return share;
        }
      }
      throw new TypeConversionException("\"" + text + "\" is not a share such as 5% or 0.05");
    }
  }

  static final class TimeConverter implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return OffsetDateTime.parse(text).toInstant().toEpochMilli();
      } catch (DateTimeParseException | ArithmeticException e) {
        throw new TypeConversionException(
            "\"" + text + "\" is not a time such as 2026-03-01T09:00:00Z");
      }
    }
  }
}
