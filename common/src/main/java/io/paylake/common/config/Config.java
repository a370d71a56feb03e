package io.paylake.common.config;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole configuration file.
 *
 * @param file the file's name as the user gave it, for messages
 */
public record Config(
    String file,
    InputConfig orders,
    InputConfig payments,
    Rules rules,
    long maxFutureMillis,
    ZoneId timeZone,
    WarehouseConfig warehouse,
    CheckpointConfig checkpoints,
    RetentionConfig retention,
    @Nullable LiveConfig live,
    Passthrough flink)
    implements Serializable {

  static final List<String> KEYS =
      List.of(
          "orders",
          "payments",
          "window",
          "clock-skew",
          "allowed-lateness",
          "dedupe-horizon",
          "paid-when",
          "max-future",
          "time-zone",
          "warehouse",
          "checkpoints",
          "retention",
          "live",
          "flink");

  private static final long LONGEST_WAIT = 90 * Times.DAY;

  public static Config load(Path file) {
    try {
      return parse(Files.readString(file), file, System.getenv());
    } catch (NoSuchFileException e) {
      throw new ConfigException(file + " does not exist. Name a configuration file with -c.");
    } catch (CharacterCodingException e) {
      throw new ConfigException(file + " is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw new ConfigException(file + " cannot be read: " + e.getMessage());
    }
  }

  /** Reads YAML as if it stood in a file, against whose folder its paths are resolved. */
  public static Config parse(String yaml, Path file, Map<String, String> environment) {
    Section root = new YamlTree(file, environment).parse(yaml).allowOnly(KEYS);
    ZoneId zone = root.zone("time-zone", ZoneId.of("UTC"));
    InputConfig orders = InputConfig.read(root, Input.ORDERS, zone);
    InputConfig payments = InputConfig.read(root, Input.PAYMENTS, zone);
    WarehouseConfig warehouse = WarehouseConfig.read(root);
    return new Config(
        file.toString(),
        orders,
        payments,
        readRules(root),
        root.millis("max-future", 5 * Times.MINUTE),
        zone,
        warehouse,
        CheckpointConfig.read(root.section("checkpoints"), warehouse),
        RetentionConfig.read(root.section("retention")),
        LiveConfig.read(root, List.of(orders, payments)),
        root.passthrough("flink"));
  }

  private static Rules readRules(Section root) {
    Rules defaults = Rules.DEFAULT;
    for (String key : List.of("window", "clock-skew", "allowed-lateness")) {
      if (root.millis(key, 0) > LONGEST_WAIT) {
        throw root.mustBe(key, "at most " + Durations.format(LONGEST_WAIT));
      }
    }
    long window = root.positiveMillis("window", defaults.windowMillis());
    long skew = root.millis("clock-skew", defaults.skewMillis());
    // With a shorter horizon, one payment could count for two orders of the same id.
    long least = window + skew;
    long horizon = root.millis("dedupe-horizon", Math.max(defaults.horizonMillis(), least));
    if (horizon < least) {
      throw root.mustBe(
          "dedupe-horizon", "at least window + clock-skew, which is " + Durations.format(least));
    }
    return new Rules(
        window,
        skew,
        root.millis("allowed-lateness", defaults.latenessMillis()),
        horizon,
        root.choice("paid-when", defaults.paidWhen()));
  }

  /** Returns this configuration with one input read from elsewhere. */
  public Config withSource(Input input, SourceConfig source) {
    var changed = new InputConfig(input, source, input(input).mapping(), input(input).watermark());
    var inputs = PerInput.of(each -> each == input ? changed : input(each));
    return new Config(
        file,
        inputs.get(Input.ORDERS),
        inputs.get(Input.PAYMENTS),
        rules,
        maxFutureMillis,
        timeZone,
        warehouse,
        checkpoints,
        retention,
        live,
        flink);
  }

  public InputConfig input(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }

  /** Returns whether both inputs name the same file or topic, so that one row may feed both. */
  public boolean inputsShareSource() {
    if (orders.source() instanceof SourceConfig.Files left
        && payments.source() instanceof SourceConfig.Files right) {
      return !Collections.disjoint(left.patterns(), right.patterns());
    }
    return orders.source() instanceof SourceConfig.Kafka left
        && payments.source() instanceof SourceConfig.Kafka right
        && left.bootstrapServers().equals(right.bootstrapServers())
        && (!Collections.disjoint(left.topics(), right.topics())
            || (left.topicPattern() != null && left.topicPattern().equals(right.topicPattern())));
  }

  /** Returns whether a row with no time is no fault: in a shared source, it is an unpaid order. */
  public boolean mayLackTime(Input input) {
    return switch (input) {
      case ORDERS -> false;
      case PAYMENTS -> inputsShareSource();
    };
  }

  /** Returns how the configuration spells a constant: "fully-paid" for {@code FULLY_PAID}. */
  public static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
