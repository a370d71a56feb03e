package io.paylake.warehouse.table;

import io.paylake.common.Progress;

/**
 * A row of {@code progress}.
 *
 * @param epoch the span over which the counts run
 * @param sequence the commit's number, which rises within an epoch
 */
public record ProgressRow(
    Progress progress, long epoch, long sequence, long checkpointId, long committedAt) {}
