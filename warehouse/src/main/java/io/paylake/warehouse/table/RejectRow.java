package io.paylake.warehouse.table;

import io.paylake.common.Reject;
import org.jspecify.annotations.Nullable;

/**
 * A row of the rejects table.
 *
 * @param writtenBy the batch run that wrote it, or null for the stream
 * @param retriedBy the batch run that decoded it after all
 */
public record RejectRow(
    Reject reject, long writtenAt, @Nullable String writtenBy, @Nullable String retriedBy) {
  public static RejectRow ofStream(Reject reject, long writtenAt) {
    return new RejectRow(reject, writtenAt, null, null);
  }
}
