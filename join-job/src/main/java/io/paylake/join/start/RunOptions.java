package io.paylake.join.start;

import io.paylake.ingest.time.RunMode;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of a run.
 *
 * @param recover whether to start from the warehouse alone if no checkpoint fits it
 * @param acceptGap whether to go on when Kafka has deleted records that were not yet read
 * @param from a savepoint to restore in place of the newest checkpoint
 * @param prune whether the checkpoints that this start outdates may be deleted
 */
public record RunOptions(
    RunMode mode, boolean recover, boolean acceptGap, @Nullable String from, boolean prune) {
  public static RunOptions of(RunMode mode) {
    return new RunOptions(mode, false, false, null, true);
  }
}
