package io.paylake.cli;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.Traffic;
import java.io.PrintWriter;
import java.nio.file.Path;

/**
 * The configuration that will read generated traffic. One that does not read the records' status
 * would count failed attempts as payments.
 */
sealed interface SampleReader {
  /** Returns whether it is known to tell an input's failures or cancellations from the rest. */
  boolean readsStatus(Input input);

  /** Refuses traffic that it would misread. */
  default void requireAgreement(Traffic traffic) {}

  /** Says what the user must still see to. */
  default void advise(Traffic traffic, PrintWriter err) {}

  /** Takes a file that lies beside the traffic, and need not be valid yet. */
  static SampleReader in(Path file) {
    try {
      return new Existing(Config.load(file));
    } catch (ConfigException unreadable) {
      return new Unknown();
    }
  }

  private static String needs(Input input) {
    return input.label() + " needs " + String.join(" and ", SampleConfig.statusSettings(input));
  }

  private static String option(Input input) {
    return switch (input) {
      case ORDERS -> "--cancellations";
      case PAYMENTS -> "--failures";
    };
  }

  /** The one that {@code generate} writes to fit the traffic. */
  record Offered() implements SampleReader {
    @Override
    public boolean readsStatus(Input input) {
      return true;
    }
  }

  /** One that {@code generate} cannot see. */
  record Unknown() implements SampleReader {
    @Override
    public boolean readsStatus(Input input) {
      return false;
    }

    @Override
    public void advise(Traffic traffic, PrintWriter err) {
      for (Input input : Input.values()) {
        if (traffic.hasStatus(input)) {
          err.printf("For %s, %s.%n", option(input), needs(input));
        }
      }
    }
  }

  /** One of the user's own. */
  record Existing(Config config) implements SampleReader {
    @Override
    public boolean readsStatus(Input input) {
      return config.blocks(input).stream()
          .allMatch(block -> SampleConfig.readsStatus(block.mapping()));
    }

    @Override
    public void requireAgreement(Traffic traffic) {
      for (Input input : Input.values()) {
        if (traffic.hasStatus(input) && !readsStatus(input)) {
          throw new ConfigException(
              "%s: for %s, %s.".formatted(config.file(), option(input), needs(input)));
        }
        if (!traffic.hasStatus(input) && readsStatus(input)) {
          throw new ConfigException(
              "%s: %s reads a status, which this traffic lacks. Give %s a share, or remove %s."
                  .formatted(
                      config.file(),
                      input.label(),
                      option(input),
                      String.join(" and ", SampleConfig.statusSettings(input))));
        }
      }
    }
  }
}
