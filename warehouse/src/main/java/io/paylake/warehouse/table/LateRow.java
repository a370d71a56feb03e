package io.paylake.warehouse.table;

import io.paylake.common.LateRecord;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code late_records}.
 *
 * @param appliedBy the batch run that applied it, or null while it is pending
 */
public record LateRow(LateRecord late, long writtenAt, @Nullable String appliedBy) {}
