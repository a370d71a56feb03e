package io.paylake.bench.reconcile;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.shop.Sale;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;

/** A change log's versions for a night's records, and the updates that a stream defers in a day. */
final class Updates {

  static final int DAYS = 14;

  private Updates() {}

  /** Returns a record as a change log last showed it before its deadline. */
  static Fact inTime(Fact fact) {
    long createdAt = fact instanceof Payment ? fact.time() - 20_000 : Times.NONE;
    return fact.withVersion(
        update(fact.time() + (fact instanceof Order ? Times.MINUTE : 0), createdAt));
  }

  /**
   * Defers, in each commit of the last day, updates of rows that are from 1 hour to two weeks old.
   *
   * @param perRow how many updates a row gets in those two weeks
   */
  static void defer(Night night, Input input, int perRow, long commitMillis) {
    try (Warehouse warehouse = Warehouse.open(Config.load(night.configFile()))) {
      TypedTable<LateRow> late = warehouse.lateRecords();
      List<DataFile> files =
          LongStream.range(0, Times.DAY / commitMillis)
              .parallel()
              .mapToObj(
                  commit ->
                      late.write(
                          updates(
                              night,
                              input,
                              perRow,
                              night.day() + commit * commitMillis,
                              commitMillis)))
              .flatMap(List::stream)
              .toList();
      late.newCommit().append(files);
    }
  }

  private static List<LateRow> updates(
      Night night, Input input, int perRow, long now, long commitMillis) {
    var random = new SplittableRandom(now);
    long oldest = night.firstFrom(now - DAYS * Times.DAY);
    long newest = night.firstFrom(now - Times.HOUR);
    List<LateRow> rows = new ArrayList<>();
    for (long left = perRow * night.sales(now, now + commitMillis).count(); left > 0; left--) {
      Sale sale = night.sale(random.nextLong(oldest, newest));
      long changedAt = now + random.nextLong(commitMillis);
      for (Fact row :
          input == Input.ORDERS
              ? List.<Fact>of(sale.order())
              : List.<Fact>copyOf(sale.payments())) {
        long time = input == Input.ORDERS ? row.time() : changedAt;
        Fact updated =
            Fact.of(
                input,
                row.orderId(),
                row.secondaryId(),
                row.amount(),
                row.currency(),
                row.dimensions(),
                time,
                update(changedAt, inTime(row).version().createdAt()));
        var position = new SourcePosition(input.label() + "-0", changedAt, changedAt);
        rows.add(
            new LateRow(
                new LateRecord(updated, LateRecord.Origin.UPDATE, Times.NONE, position),
                now,
                null));
      }
    }
    return rows;
  }

  private static Version update(long changedAt, long createdAt) {
    return new Version(Version.Kind.UPDATE, changedAt, changedAt, FileState.NONE, createdAt, false);
  }
}
