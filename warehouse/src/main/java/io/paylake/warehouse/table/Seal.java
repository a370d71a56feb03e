package io.paylake.warehouse.table;

import io.paylake.common.FlaggedTime.Flag;
import java.util.Map;
import java.util.Set;

/**
 * A complete hour: a row of {@code seals}.
 *
 * @param checkpointId the stream's checkpoint, or {@link #NO_CHECKPOINT}
 * @param snapshotIds by table name, a snapshot that holds the whole hour
 */
public record Seal(
    long hour, long sealedAt, long checkpointId, Map<String, Long> snapshotIds, Set<Flag> flags) {
  public static final long NO_CHECKPOINT = Long.MIN_VALUE;
}
