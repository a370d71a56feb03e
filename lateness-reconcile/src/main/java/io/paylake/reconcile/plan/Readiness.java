package io.paylake.reconcile.plan;

import io.paylake.common.Input;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.parquet.Selection;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Seal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * How far the stream has come. It must be read before the data tables are pinned: the stream
 * commits those first, so they then hold at least what this vouches for.
 *
 * @param readyUntil the end of the hours for which no payment is still held by the stream, or
 *     {@link Times#NONE}
 * @param suspectHours the hours sealed as suspect and not yet cleared
 */
public record Readiness(long readyUntil, long paymentsWatermark, SortedSet<Long> suspectHours) {

  public static Readiness of(Warehouse warehouse) {
    long frontier = warehouse.frontier().read();
    Optional<Progress> payments = newestOfPayments(warehouse);
    boolean holding = payments.isPresent() && payments.get().counts().open() > 0;
    long window = warehouse.settings().rules().windowMillis();
    return new Readiness(
        holding && frontier != Times.NONE ? Times.hourOf(frontier - window) : frontier,
        payments.map(Progress::watermark).orElse(Times.NONE),
        suspectHours(warehouse));
  }

  private static Optional<Progress> newestOfPayments(Warehouse warehouse) {
    var table = warehouse.progress().refresh();
    int epoch = table.iceberg().schema().findField("epoch").fieldId();
    int sequence = table.iceberg().schema().findField("sequence").fieldId();
    var newestFirst =
        Comparator.comparingLong((DataFile file) -> greatest(file, epoch))
            .thenComparingLong(file -> greatest(file, sequence))
            .reversed();
    List<DataFile> files = new ArrayList<>(table.files(Expressions.equal("stream", "payments")));
    files.sort(newestFirst);
    var rows =
        new TreeSet<>(
            Comparator.comparingLong(ProgressRow::epoch).thenComparingLong(ProgressRow::sequence));
    for (DataFile file : files) {
      if (!rows.isEmpty()
          && (greatest(file, epoch) < rows.last().epoch()
              || greatest(file, sequence) <= rows.last().sequence())
          && greatest(file, epoch) <= rows.last().epoch()) {
        break;
      }
      table.read(
          file,
          Selection.ALL.only("stream", "open", "watermark", "epoch", "sequence"),
          row -> {
            if (row.progress().input() == Input.PAYMENTS) {
              rows.add(row);
            }
          });
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.last().progress());
  }

  private static long greatest(DataFile file, int field) {
    return Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.upperBounds().get(field));
  }

  private static SortedSet<Long> suspectHours(Warehouse warehouse) {
    SortedSet<Long> hours = new TreeSet<>();
    List<Seal> seals = new ArrayList<>();
    for (DataFile file : warehouse.seals().files(Expressions.equal("suspect", true))) {
      warehouse.seals().read(file, Selection.ALL.only("suspect"), seals::add);
    }
    seals.stream()
        .filter(seal -> seal.flags().contains(Seal.Flag.SUSPECT))
        .forEach(seal -> hours.add(seal.hour()));
    if (!hours.isEmpty()) {
      warehouse.corrections().refresh().rows(hours.first(), hours.last() + 1).stream()
          .filter(Correction::cleared)
          .forEach(correction -> hours.remove(correction.hour()));
    }
    return hours;
  }
}
