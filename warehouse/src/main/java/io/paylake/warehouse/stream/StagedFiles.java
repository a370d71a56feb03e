package io.paylake.warehouse.stream;

import io.paylake.warehouse.TableName;

/**
 * Data files that are written but not committed.
 *
 * @param encoded as {@code TypedTable.toBytes} describes them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record StagedFiles(TableName table, byte[] encoded) {}
