package io.paylake.warehouse.batch;

import io.paylake.common.config.ConfigException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a batch run. Runs are numbered in the order in which they held the lock. */
public record RunId(long number) {
  /** The entry of a snapshot's summary that names the run which made it. */
  public static final String SUMMARY = "paylake.run";

  private static final Pattern FORM = Pattern.compile("run-(\\d{1,18})");

  public static RunId parse(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      throw new ConfigException(
          "\"%s\" is not a run. Take one from corrections.run_id, such as run-7.".formatted(text));
    }
    return new RunId(Long.parseLong(match.group(1)));
  }

  @Override
  public String toString() {
    return "run-" + number;
  }
}
