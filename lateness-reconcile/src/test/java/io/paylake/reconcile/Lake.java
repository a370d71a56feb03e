package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Missing;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.AttemptTally;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.Tally;
import io.paylake.common.config.Config;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.Sizing;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Seal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/** A real warehouse, filled by hand with what a stream would have committed. */
final class Lake implements AutoCloseable {
  /** Never read. The client gives up at once, should a run ask for a sample. */
  private static final String TOPICS =
      """
      orders: {kafka: {bootstrap-servers: none, topic: orders}}
      payments: {kafka: {bootstrap-servers: none, topic: payments}}""";

  final Config config;
  final Warehouse warehouse;
  private long sequence;

  Lake(Path folder, String... settings) {
    this(config(folder, TOPICS, settings));
  }

  Lake(Config config) {
    this.config = config;
    warehouse = Warehouse.openForWriting(config);
  }

  static Config config(Path folder, String inputs, String... settings) {
    String yaml =
        """
        %s
        warehouse:
          path: tables
          catalog:
            catalog-impl: %s
            uri: "jdbc:sqlite:%s/catalog.db"
            jdbc.busy_timeout: "60000"
            warehouse: "%3$s/tables"
        %s
        """
            .formatted(inputs, WatchedCatalog.class.getName(), folder, String.join("\n", settings));
    return Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());
  }

  /** Stores records as on time, judging the orders by the payments among them alone. */
  Lake store(Fact... facts) {
    List<Payment> payments =
        Stream.of(facts).filter(Payment.class::isInstance).map(Payment.class::cast).toList();
    Map<String, List<Payment>> byOrder =
        payments.stream().collect(Collectors.groupingBy(Payment::orderId));
    List<Verdict> verdicts =
        Stream.of(facts)
            .filter(Order.class::isInstance)
            .map(Order.class::cast)
            .map(
                order ->
                    config.rules().judge(order, byOrder.getOrDefault(order.orderId(), List.of())))
            .toList();
    var tally = new Tally(config.rules());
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
    append(warehouse.metrics(), tally.finish());
    return this;
  }

  Lake late(Fact... facts) {
    return queue(LateRecord.Origin.LATE, facts);
  }

  Lake queue(LateRecord.Origin origin, Fact... facts) {
    var position = new SourcePosition("topic-0", 0, Times.NONE);
    append(
        warehouse.lateRecords(),
        Stream.of(facts)
            .map(fact -> new LateRecord(fact, origin, Times.NONE, position))
            .map(late -> new LateRow(late, System.currentTimeMillis(), null))
            .toList());
    return this;
  }

  Lake conflict(Fact... facts) {
    append(
        warehouse.rejects(),
        Stream.of(facts)
            .map(fact -> RejectRow.ofStream(Reject.conflict(fact), System.currentTimeMillis()))
            .toList());
    return this;
  }

  /** Seals the hours up to a time. The first seal is for 08:00. */
  Lake seal(long until, Flag... flags) {
    warehouse
        .frontier()
        .advance(
            until,
            at("08:00"),
            hour -> new Seal(hour, 0, 1, Map.of(), Set.of(flags)),
            warehouse.seals().newCommit().set(Frontier.STREAM_ID, "stream"));
    return this;
  }

  /** Seals the next hour as suspect, for a partition that counts as back. */
  Lake sealLacking(long hour, Missing missing) {
    warehouse
        .frontier()
        .advance(
            hour + Times.HOUR,
            at("08:00"),
            each ->
                new Seal(
                    each,
                    0,
                    1,
                    Map.of(),
                    Set.of(Flag.SUSPECT),
                    List.of(FlaggedTime.RECOVERY),
                    missing,
                    each + Times.HOUR),
            warehouse.seals().newCommit());
    return this;
  }

  /** Records how many payments the stream holds, and their watermark. */
  Lake progress(long openPayments, long watermark) {
    var counts = new Counts(openPayments, 0, 0, 0, 0, 0, openPayments);
    var progress =
        new Progress(
            Input.PAYMENTS, counts, watermark, watermark, List.of(), Map.of(), Map.of(), Map.of());
    var row = new ProgressRow(progress, 1, ++sequence, sequence, System.currentTimeMillis());
    warehouse
        .progress()
        .newCommit()
        .set(CommitMark.PROPERTY, new CommitMark(1, sequence, sequence, "id").toString())
        .append(warehouse.progress().write(List.of(row)));
    return this;
  }

  Reconciler reconciler() {
    return new Reconciler(
        new BatchOptions(config, new Sizing(2, 100_000), Map.of()), Reconciler.Listener.NONE);
  }

  ReconcileReport reconcile() {
    return reconciler().reconcile();
  }

  List<Verdict> orders() {
    return warehouse.orders().refresh().rows();
  }

  List<String> paidOrders() {
    return orders().stream().filter(Verdict::paidInTime).map(row -> row.order().orderId()).toList();
  }

  List<Payment> payments() {
    return warehouse.payments().refresh().rows().stream().map(PaymentRow::payment).toList();
  }

  List<Fact> pending() {
    return warehouse.lateRecords().refresh().rows().stream()
        .filter(row -> row.appliedBy() == null)
        .map(row -> row.late().fact())
        .toList();
  }

  List<Reject> rejects() {
    return warehouse.rejects().refresh().rows().stream().map(RejectRow::reject).toList();
  }

  List<String> orderFiles() {
    return warehouse.orders().refresh().files(Expressions.alwaysTrue()).stream()
        .map(DataFile::location)
        .toList();
  }

  /** Returns every row of the tables that a run changes. */
  List<Object> everything() {
    return Stream.of(
            warehouse.orders(),
            warehouse.payments(),
            warehouse.failedPayments(),
            warehouse.attemptMetrics(),
            warehouse.metrics(),
            warehouse.lateRecords(),
            warehouse.rejects(),
            warehouse.corrections())
        .<Object>flatMap(table -> table.refresh().rows().stream())
        .toList();
  }

  /** Compares the tables, before a time, with the naive answer over some records. */
  void assertHoldsTheAnswer(List<Fact> records, long until) {
    var answer = new NaiveAnswer(config.rules(), records);
    // A payment's version that is still pending may or may not have evicted an estimate of it.
    Set<String> undecided =
        pending().stream()
            .filter(fact -> fact instanceof Payment && !fact.version().isPlain())
            .map(Fact::orderId)
            .collect(Collectors.toSet());
    undecided.retainAll(
        records.stream()
            .filter(fact -> fact.version().estimated() && fact.time() < until)
            .map(Fact::orderId)
            .toList());
    Predicate<Fact> settled = fact -> fact.time() < until && !undecided.contains(fact.orderId());
    assertThat(orders())
        .filteredOn(row -> settled.test(row.order()))
        .map(row -> row.withCorrectedBy(null).withOrder((Order) unfiled(row.order())))
        .containsExactlyInAnyOrderElementsOf(
            answer.verdicts().stream().filter(row -> settled.test(row.order())).toList());
    assertThat(payments())
        .filteredOn(settled)
        .map(Lake::unfiled)
        .containsExactlyInAnyOrderElementsOf(answer.payments().stream().filter(settled).toList());
    assertThat(warehouse.failedPayments().refresh().rows())
        .map(row -> unfiled(row.payment()))
        .filteredOn(settled)
        .containsExactlyInAnyOrderElementsOf(answer.failures().stream().filter(settled).toList());
    if (undecided.isEmpty()) {
      Predicate<AttemptMetrics> early = row -> row.group().minute() < until;
      assertThat(warehouse.attemptMetrics().refresh().rows())
          .filteredOn(early)
          .containsExactlyInAnyOrderElementsOf(
              answer.attemptMetrics().stream().filter(early).toList());
    }
    Set<Long> unsettled =
        records.stream()
            .filter(fact -> fact instanceof Order && undecided.contains(fact.orderId()))
            .map(order -> Times.minuteOf(order.time()))
            .collect(Collectors.toSet());
    Predicate<MinuteMetrics> settledMinute =
        row -> row.group().minute() < until && !unsettled.contains(row.group().minute());
    assertThat(warehouse.metrics().refresh().rows())
        .filteredOn(settledMinute)
        .containsExactlyInAnyOrderElementsOf(
            answer.metrics().stream().filter(settledMinute).toList());
  }

  @Override
  public void close() {
    warehouse.close();
  }

  /** A test's own records do not know the number that their file gets. */
  private static Fact unfiled(Fact fact) {
    return fact.version().kind() == Version.Kind.EXPORT ? fact.withVersion(Version.EVENT) : fact;
  }

  private static <T> void append(TypedTable<T> table, List<T> rows) {
    if (!rows.isEmpty()) {
      table.newCommit().append(table.write(rows));
    }
  }
}
