package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.ProgressRow;

/**
 * How far the stream has come. It must be read before the data tables are pinned: the stream
 * commits those first, so they then hold at least what this vouches for.
 *
 * @param readyUntil the end of the hours for which no payment is still held by the stream, or
 *     {@link Times#NONE}
 */
public record Readiness(long readyUntil, StreamStatus stream) {
  public static Readiness of(Warehouse warehouse, long frontier) {
    StreamStatus stream = StreamStatus.read(warehouse);
    ProgressRow payments = stream.latest().get(Input.PAYMENTS);
    boolean holding = payments != null && payments.progress().counts().open() > 0;
    long window = warehouse.settings().rules().windowMillis();
    return new Readiness(
        holding && frontier != Times.NONE ? Times.hourOf(frontier - window) : frontier, stream);
  }
}
