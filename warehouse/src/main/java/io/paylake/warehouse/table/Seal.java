package io.paylake.warehouse.table;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Missing;
import io.paylake.common.Times;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A complete hour: a row of {@code seals}.
 *
 * @param checkpointId the stream's checkpoint, or {@link #NO_CHECKPOINT}
 * @param snapshotIds by table name, a snapshot that holds the whole hour
 * @param silent the partitions whose silence made it suspect
 * @param missing how many of its records they are estimated not to have sent
 * @param until the end of the hour, or of the long run of empty hours that it begins
 */
public record Seal(
    long hour,
    long sealedAt,
    long checkpointId,
    Map<String, Long> snapshotIds,
    Set<Flag> flags,
    List<String> silent,
    Missing missing,
    long until) {
  public static final long NO_CHECKPOINT = Long.MIN_VALUE;

  /** Makes the seal of one hour that names no partition. */
  public Seal(
      long hour, long sealedAt, long checkpointId, Map<String, Long> snapshotIds, Set<Flag> flags) {
    this(
        hour,
        sealedAt,
        checkpointId,
        snapshotIds,
        flags,
        List.of(),
        Missing.NONE,
        hour + Times.HOUR);
  }

  public Seal covering(long end) {
    return new Seal(hour, sealedAt, checkpointId, snapshotIds, flags, silent, missing, end);
  }
}
