package io.paylake.cli.stream;

import io.paylake.ingest.time.RunMode;
import org.jspecify.annotations.Nullable;

/** The flags of {@code run}. */
public record RunOptions(RunMode mode, boolean recover, boolean acceptGap, @Nullable String from) {
  public static RunOptions of(RunMode mode) {
    return new RunOptions(mode, false, false, null);
  }
}
