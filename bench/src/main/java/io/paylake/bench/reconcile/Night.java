package io.paylake.bench.reconcile;

import io.paylake.bench.Scratch;
import io.paylake.common.Fact;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.Tally;
import io.paylake.common.config.Config;
import io.paylake.reconcile.Reconciler;
import io.paylake.shop.Sale;
import io.paylake.shop.Traffic;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.Seal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;

/**
 * A warehouse as reconcile finds it: earlier days reconciled, and the last as the stream left it.
 */
final class Night {
  private static final double LATE_SHARE = 0.01;
  private static final String CONFIG =
      """
      orders: {kafka: {bootstrap-servers: never-read, topic: orders}, dimensions: [region]}
      payments: {kafka: {bootstrap-servers: never-read, topic: payments}}
      warehouse: {path: warehouse}
      flink: {parallelism.default: 2}
      """;

  private final Path configFile;
  private final Config config;
  private final Traffic traffic;
  private final long day;
  private final UnaryOperator<Fact> stamp;
  private final Map<TableName, List<DataFile>> uncommitted = new EnumMap<>(TableName.class);

  private Night(Path configFile, int days, long ordersPerDay, UnaryOperator<Fact> stamp) {
    this.stamp = stamp;
    long now = System.currentTimeMillis();
    this.configFile = configFile;
    this.config = Config.load(configFile);
    this.day = now - now % Times.DAY - 2 * Times.DAY;
    this.traffic =
        Traffic.plain()
            .orders(days * ordersPerDay)
            .rate(ordersPerDay * 1000.0 / Times.DAY)
            .start(day - (days - 1) * Times.DAY)
            .build();
  }

  /** Builds one whose last day is in files of {@code commitMillis} each. */
  static Night build(Scratch folder, int days, long ordersPerDay, long commitMillis)
      throws IOException {
    return build(folder, days, ordersPerDay, commitMillis, UnaryOperator.identity());
  }

  /** The same, with a version for each record. */
  static Night build(
      Scratch folder, int days, long ordersPerDay, long commitMillis, UnaryOperator<Fact> stamp)
      throws IOException {
    Path file = Files.writeString(folder.resolve("paylake.yaml"), CONFIG);
    var night = new Night(file, days, ordersPerDay, stamp);
    try (Warehouse warehouse = Warehouse.openForWriting(night.config)) {
      // Earlier days are in the large files that their own nights left.
      long history = ordersPerDay > 1_000_000 ? Times.HOUR : Times.DAY;
      night.fill(warehouse, night.traffic.start(), night.day, history, 0);
      new Reconciler(night.config).reconcile();
      night.fill(warehouse, night.day, night.day + Times.DAY, commitMillis, LATE_SHARE);
    }
    return night;
  }

  Path configFile() {
    return configFile;
  }

  Path warehouse() {
    return configFile.resolveSibling("warehouse");
  }

  /** Returns the start of the last day. */
  long day() {
    return day;
  }

  /** Returns the sales that were placed in a range. */
  LongStream sales(long from, long to) {
    return LongStream.range(firstFrom(from), firstFrom(to));
  }

  Sale sale(long index) {
    return traffic.sale(index);
  }

  long firstFrom(long time) {
    long low = 0;
    long high = traffic.orders();
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (sale(middle).order().time() < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void fill(Warehouse warehouse, long from, long to, long fileMillis, double lateShare) {
    var tables = new Tables(warehouse);
    long step = Math.max(Times.MINUTE, fileMillis);
    LongStream.range(0, (to - from) / step)
        .parallel()
        .forEach(
            index -> {
              var tally = new Tally(config.rules());
              long start = from + index * step;
              for (long time = start; time < start + step; time += fileMillis) {
                write(tables, sales(time, time + fileMillis), lateShare).forEach(tally::add);
              }
              add(tables.metrics, tally.finish());
            });
    uncommitted.forEach((name, files) -> warehouse.table(name).newCommit().append(files));
    uncommitted.clear();
    warehouse
        .frontier()
        .advance(
            to,
            from,
            hour -> new Seal(hour, to, 1, Map.of(), Set.of()),
            warehouse.seals().newCommit());
  }

  private List<Verdict> write(Tables tables, LongStream sales, double lateShare) {
    List<Verdict> orders = new ArrayList<>();
    List<PaymentRow> payments = new ArrayList<>();
    List<LateRow> late = new ArrayList<>();
    sales.forEach(
        index -> {
          Sale sale = sale(index);
          var random = new SplittableRandom(index);
          List<Payment> onTime = new ArrayList<>();
          for (Payment plain : sale.payments()) {
            var payment = (Payment) stamp.apply(plain);
            if (random.nextDouble() < lateShare) {
              late.add(lateRow(payment, index));
            } else {
              onTime.add(payment);
              payments.add(new PaymentRow(payment, null));
            }
          }
          if (random.nextDouble() < lateShare) {
            late.add(lateRow(stamp.apply(sale.order()), index));
          } else {
            orders.add(config.rules().judge((Order) stamp.apply(sale.order()), onTime));
          }
        });
    add(tables.orders, orders);
    add(tables.payments, payments);
    add(tables.late, late);
    return orders;
  }

  private static LateRow lateRow(Fact fact, long offset) {
    long arrival = fact.time() + 20 * Times.MINUTE;
    var position = new SourcePosition(fact.input().label() + "-0", offset, arrival);
    return new LateRow(
        new LateRecord(fact, LateRecord.Origin.LATE, arrival, position), arrival, null);
  }

  private <T> void add(TypedTable<T> table, List<T> rows) {
    List<DataFile> files = table.write(rows);
    synchronized (uncommitted) {
      uncommitted.computeIfAbsent(table.name(), unused -> new ArrayList<>()).addAll(files);
    }
  }

  /** The tables, loaded before the threads that write to them start. */
  private record Tables(
      TypedTable<Verdict> orders,
      TypedTable<PaymentRow> payments,
      TypedTable<MinuteMetrics> metrics,
      TypedTable<LateRow> late) {
    Tables(Warehouse warehouse) {
      this(
          warehouse.orders().refresh(),
          warehouse.payments().refresh(),
          warehouse.metrics().refresh(),
          warehouse.lateRecords().refresh());
    }
  }
}
