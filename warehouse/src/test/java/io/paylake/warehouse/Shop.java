package io.paylake.warehouse;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptTally;
import io.paylake.common.answer.Tally;
import io.paylake.common.config.Config;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.StreamHeartbeat;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.Correction.Changes;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Seal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;

/** A real warehouse that a test fills commit by commit, in the stream's order but without Flink. */
public final class Shop implements AutoCloseable {
  private final Path file;
  private final Warehouse warehouse;
  private final Map<Input, Counts> counts = new EnumMap<>(Input.class);
  private long sequence = 1;

  /** Writes a configuration with further top-level lines, and opens its warehouse. */
  public Shop(Path folder, String orderDimensions, String... lines) {
    file = folder.resolve("paylake.yaml");
    String yaml =
        """
        orders: {files: orders.csv, dimensions: %s}
        """;
    if (Stream.of(lines).noneMatch(line -> line.startsWith("payments:"))) {
      yaml += "payments: {files: payments.csv}\n";
    }
    if (Stream.of(lines).noneMatch(line -> line.startsWith("warehouse:"))) {
      yaml += "warehouse: {path: warehouse}\n";
    }
    try {
      Files.createDirectories(folder);
      Files.writeString(file, yaml.formatted(orderDimensions) + String.join("\n", lines));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    warehouse = Warehouse.openForWriting(config());
    Stream.of(Input.values()).forEach(input -> counts.put(input, Counts.ZERO));
  }

  public Shop(Path folder) {
    this(folder, "[]");
  }

  public Config config() {
    return Config.load(file);
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  /** Commits the facts with their verdicts and metrics, and no progress yet. */
  public Shop store(Fact... facts) {
    var rules = warehouse.settings().rules();
    List<Payment> payments =
        Stream.of(facts).filter(Payment.class::isInstance).map(Payment.class::cast).toList();
    List<Verdict> verdicts = new ArrayList<>();
    var tally = new Tally(rules);
    for (Fact fact : facts) {
      counts.merge(fact.input(), new Counts(1, 1, 0, 0, 0, 0, 0), Counts::plus);
      if (fact instanceof Order order) {
        var own = payments.stream().filter(each -> each.orderId().equals(order.orderId()));
        verdicts.add(rules.judge(order, own.toList()));
      }
    }
    verdicts.forEach(tally::add);
    append(warehouse.orders(), verdicts);
    var attempts = new AttemptTally();
    payments.forEach(attempts::add);
    Map<Boolean, List<PaymentRow>> byFailed =
        payments.stream()
            .map(each -> new PaymentRow(each, null))
            .collect(Collectors.partitioningBy(row -> row.payment().failed()));
    append(warehouse.payments(), byFailed.get(false));
    append(warehouse.failedPayments(), byFailed.get(true));
    append(warehouse.attemptMetrics(), attempts.take());
    return append(warehouse.metrics(), tally.finish());
  }

  /** Commits pending late records, and no progress yet. */
  public Shop late(Fact... facts) {
    List<LateRow> rows = new ArrayList<>();
    for (Fact fact : facts) {
      counts.merge(fact.input(), new Counts(1, 0, 1, 0, 0, 0, 0), Counts::plus);
      var position = new SourcePosition("topic-0", rows.size(), Times.NONE);
      var late = new LateRecord(fact, LateRecord.Origin.LATE, fact.time() + Times.HOUR, position);
      rows.add(new LateRow(late, System.currentTimeMillis(), null));
    }
    return append(warehouse.lateRecords(), rows);
  }

  /** Commits one reject, and no progress yet. */
  public Shop reject(Input input) {
    counts.merge(input, new Counts(1, 0, 0, 0, 0, 1, 0), Counts::plus);
    var reject = new Reject(input, "malformed", null, "It is not JSON.", null, null, null, null);
    return append(
        warehouse.rejects(), List.of(RejectRow.ofStream(reject, System.currentTimeMillis())));
  }

  /** Ends the commit with the right counts. */
  public Shop progress() {
    return progress(
        System.currentTimeMillis(),
        Stream.of(Input.values())
            .map(
                input ->
                    new Progress(
                        input,
                        counts.get(input),
                        Times.NONE,
                        Times.NONE,
                        List.of(),
                        Map.of(),
                        Map.of(),
                        Map.of()))
            .toArray(Progress[]::new));
  }

  public Shop progress(long committedAt, Progress... inputs) {
    append(
        warehouse.progress(),
        Stream.of(inputs)
            .map(input -> new ProgressRow(input, 1, sequence, sequence, committedAt))
            .toList());
    sequence++;
    return this;
  }

  /** Seals the hours from one to another, both included, as part of the last commit. */
  public Shop seal(long firstHour, long lastHour, Flag... flags) {
    String mark = mark(sequence - 1);
    Map<String, Long> snapshots = new HashMap<>();
    for (TableName name : TableName.values()) {
      Snapshot snapshot = warehouse.table(name).iceberg().currentSnapshot();
      if (name.isFact() && snapshot != null) {
        snapshots.put(name.label(), snapshot.snapshotId());
      }
    }
    warehouse
        .frontier()
        .advance(
            lastHour + Times.HOUR,
            firstHour,
            hour -> new Seal(hour, System.currentTimeMillis(), 1, snapshots, Set.of(flags)),
            warehouse
                .seals()
                .newCommit()
                .set(CommitMark.PROPERTY, mark)
                .describe(CommitMark.PROPERTY, mark));
    return this;
  }

  /** Records a stream's sign of life. */
  public Shop heartbeat(StreamHeartbeat heartbeat) {
    warehouse.progress().newCommit().set("paylake.stream.lease", heartbeat.toString()).commit();
    return this;
  }

  /** Records that a run found nothing to change in an hour. */
  public Shop reconciled(long hour, boolean cleared) {
    long now = System.currentTimeMillis();
    var row = new Correction("run", now, hour, Changes.NONE, Changes.NONE, 0, 0, 0, 0, 0, cleared);
    warehouse.corrections().newCommit().append(warehouse.corrections().write(List.of(row)));
    return this;
  }

  /** Appends rows under the mark of the commit that is under way. */
  public <T> Shop append(TypedTable<T> table, List<T> rows) {
    if (!rows.isEmpty()) {
      String mark = mark(sequence);
      table
          .newCommit()
          .set(CommitMark.PROPERTY, mark)
          .describe(CommitMark.PROPERTY, mark)
          .append(table.write(rows));
    }
    return this;
  }

  private static String mark(long sequence) {
    return "1:" + sequence + ":" + sequence + ":shop";
  }

  @Override
  public void close() {
    warehouse.close();
  }
}
