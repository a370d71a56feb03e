package io.paylake.reconcile.job;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Seal;
import io.paylake.warehouse.table.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.iceberg.expressions.Expressions;

/**
 * How far the stream has come. It must be read before the data tables are pinned: the stream
 * commits those first, so they then hold at least what this vouches for.
 *
 * @param readyUntil the end of the hours for which no payment is still held by the stream, or
 *     {@link Times#NONE}
 * @param suspectHours the hours sealed as suspect and not yet cleared
 */
public record Readiness(long readyUntil, long paymentsWatermark, SortedSet<Long> suspectHours) {

  public static Readiness of(Warehouse warehouse, long frontier) {
    Optional<Progress> payments =
        Optional.ofNullable(StreamStatus.read(warehouse).latest().get(Input.PAYMENTS))
            .map(ProgressRow::progress);
    boolean holding = payments.isPresent() && payments.get().counts().open() > 0;
    long window = warehouse.settings().rules().windowMillis();
    return new Readiness(
        holding && frontier != Times.NONE ? Times.hourOf(frontier - window) : frontier,
        payments.map(Progress::watermark).orElse(Times.NONE),
        suspectHours(warehouse));
  }

  private static SortedSet<Long> suspectHours(Warehouse warehouse) {
    SortedSet<Long> hours = new TreeSet<>();
    List<Seal> seals = new ArrayList<>();
    warehouse
        .seals()
        .scan(Expressions.equal("suspect", true), Selection.ALL.only("suspect"), seals::add);
    seals.stream()
        .filter(seal -> seal.flags().contains(Flag.SUSPECT))
        .forEach(seal -> hours.add(seal.hour()));
    if (!hours.isEmpty()) {
      warehouse.corrections().refresh().rows(hours.first(), hours.last() + 1).stream()
          .filter(Correction::cleared)
          .forEach(correction -> hours.remove(correction.hour()));
    }
    return hours;
  }
}
