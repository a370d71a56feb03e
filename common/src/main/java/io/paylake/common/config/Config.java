package io.paylake.common.config;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole configuration file.
 *
 * @param file the file's name as the user gave it, for messages
 * @param blocks those of the orders, and then those of the payments
 */
public record Config(
    String file,
    List<BlockConfig> blocks,
    Rules rules,
    long maxFutureMillis,
    ZoneId timeZone,
    WarehouseConfig warehouse,
    CheckpointConfig checkpoints,
    RetentionConfig retention,
    @Nullable LiveConfig live,
    @Nullable AlertsConfig alerts,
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
          "alerts",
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
    List<BlockConfig> blocks =
        Stream.of(Input.values())
            .flatMap(input -> BlockConfig.read(root, input, zone).stream())
            .toList();
    WarehouseConfig warehouse = WarehouseConfig.read(root);
    return new Config(
        file.toString(),
        blocks,
        readRules(root),
        root.millis("max-future", 5 * Times.MINUTE),
        zone,
        warehouse,
        CheckpointConfig.read(root.section("checkpoints"), warehouse),
        RetentionConfig.read(root.section("retention")),
        LiveConfig.read(root, blocks),
        AlertsConfig.read(root),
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

  /** Returns this configuration with one block read from elsewhere. */
  public Config withSource(BlockConfig block, SourceConfig source) {
    var changed =
        new BlockConfig(block.input(), block.index(), source, block.mapping(), block.watermark());
    return new Config(
        file,
        blocks.stream().map(each -> each.id().equals(block.id()) ? changed : each).toList(),
        rules,
        maxFutureMillis,
        timeZone,
        warehouse,
        checkpoints,
        retention,
        live,
        alerts,
        flink);
  }

  public List<BlockConfig> blocks(Input input) {
    return blocks.stream().filter(block -> block.input() == input).toList();
  }

  public BlockConfig firstBlock(Input input) {
    return blocks(input).get(0);
  }

  /**
   * Returns the columns of an input's dimensions, in the order in which its blocks first name them.
   */
  public List<String> dimensionColumns(Input input) {
    return blocks(input).stream()
        .flatMap(block -> block.mapping().dimensions().stream())
        .map(MappingConfig.Dimension::column)
        .distinct()
        .toList();
  }

  /**
   * Returns whether the other input names a block's file or topic too, so that one row may feed
   * both.
   */
  public boolean sharesSource(BlockConfig block) {
    return blocks.stream()
        .anyMatch(other -> other.input() != block.input() && other.sharesSourceWith(block));
  }

  /** Returns whether a row with no time is no fault: in a shared source, it is an unpaid order. */
  public boolean mayLackTime(BlockConfig block) {
    return switch (block.input()) {
      case ORDERS -> false;
      case PAYMENTS -> sharesSource(block);
    };
  }

  /** Returns whether a source may rightly hold no payment: its rows are orders, with both times. */
  public boolean mayBeAllUnpaid(BlockConfig block) {
    return mayLackTime(block) && block.mapping().where().isEmpty();
  }

  /**
   * Returns whether another block reads the same files, so that some may hold nothing for this one.
   */
  public boolean sharesFiles(BlockConfig block) {
    return block.source() instanceof SourceConfig.Files
        && blocks.stream()
            .anyMatch(other -> !other.id().equals(block.id()) && other.sharesSourceWith(block));
  }

  /** Returns how the configuration spells a constant: "fully-paid" for {@code FULLY_PAID}. */
  public static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
