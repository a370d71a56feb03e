package io.paylake.cli;

import static io.paylake.common.text.TextTable.count;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.paylake.analytics.query.Database;
import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.text.CountsTable;
import io.paylake.common.text.TextTable;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.LocalBroker;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.Truth;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.LateRow;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Tells the product's story in five steps, with figures read back from the tables. */
final class Demo {
  static final int HOURS = 4;
  static final int PARTITIONS = 2;
  private static final int LATE_EXAMPLES = 3;
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);
  static final String NOTE =
      """
      # Written by "paylake demo", whose broker has stopped. The warehouse can still be queried,
      # verified and reconciled. To stream again, name your own Kafka and a new warehouse.
      """;

  private final DemoFolder folder;
  private final String configFile;
  private final Traffic traffic;
  private final PrintWriter out;
  private final DemoSteps steps;

  Demo(DemoFolder folder, int orders, PrintWriter out, PrintWriter err) {
    this.folder = folder;
    this.configFile = folder.config().toString();
    this.out = out;
    this.steps = new DemoSteps(err);
    this.traffic = shop(orders).build();
  }

  static Traffic.Builder shop(int orders) {
    return Traffic.shop()
        .withSetbacks()
        .orders(orders)
        .rate(orders / (HOURS * 3600.0))
        .late(0.04)
        .duplicates(0.02)
        .dirty(0.002);
  }

  void run() throws IOException {
    out.println("Which orders were paid within ten minutes?");
    try (LocalBroker broker =
        steps.perform("Starting Kafka", () -> LocalBroker.start(folder.kafka()))) {
      Files.writeString(
          folder.config(), NOTE + SampleConfig.forKafka(broker.bootstrapServers(), traffic));
      stream(broker.bootstrapServers());
    }
    Config config = Config.load(folder.config());
    try (Warehouse warehouse = Warehouse.open(config)) {
      paragraph(CountsTable.table(totals(warehouse)));
      SortedMap<Long, DemoFigures> streamed = DemoFigures.byHour(warehouse);
      showStreamed(streamed);
      List<LateRecord> late = warehouse.lateRecords().rows().stream().map(LateRow::late).toList();
      showLate(late);
      heading("4. Reconcile applies them, and corrects the tables.");
      steps.command("Reconciling", "reconcile", "-c", configFile);
      showCorrected(streamed, warehouse);
      showCause(config);
      suggest(orderToExplain(late, warehouse));
    }
  }

  /** The stream runs twice, so that some records are sure to arrive after their time has closed. */
  private void stream(String servers) {
    heading(
        "1. A shop sends "
            + HOURS
            + " hours of traffic to Kafka, some of it late, doubled or damaged.");
    try (var topics = KafkaDestination.at(servers, PARTITIONS)) {
      var sender = new TrafficSender(traffic, topics);
      steps.perform("Sending", () -> sender.playUntil(traffic.start() + (HOURS - 1) * Times.HOUR));
      steps.command("Streaming the first hours", "run", "-c", configFile, "--once");
      steps.perform("Sending the rest", () -> sender.playUntil(Long.MAX_VALUE));
      paragraph(sender.sentTable());
    }
    heading("2. The stream joins each order to its payments, and commits to Iceberg.");
    steps.command("Streaming the rest", "run", "-c", configFile, "--drain", "--no-reconcile");
  }

  private static Map<Input, Counts> totals(Warehouse warehouse) {
    StreamStatus status = StreamStatus.read(warehouse);
    long epoch = Objects.requireNonNull(status.lastCommit()).epoch();
    return Stream.of(Input.values())
        .collect(toMap(input -> input, input -> status.counts(input, epoch)));
  }

  private void showStreamed(SortedMap<Long, DemoFigures> hours) {
    var table = new TextTable("hour (UTC)", "orders", "paid in 10 min", "rate", "paid USD");
    hours.forEach(
        (hour, f) -> table.row(label(hour), f.orders(), f.paidOrders(), f.rate(), f.money()));
    DemoFigures all = total(hours);
    paragraph(table.row("all", all.orders(), all.paidOrders(), all.rate(), all.money()));
  }

  private void showLate(List<LateRecord> late) {
    long orders = late.stream().filter(record -> record.fact().input() == Input.ORDERS).count();
    heading(
        "3. %s orders and %s attempts came after their time had closed. They wait in late_records."
            .formatted(count(orders), count(late.size() - orders)));
    var table = new TextTable("input", "order", "happened", "arrived");
    for (LateRecord record : latest(late)) {
      table.row(
          record.fact().input().label(),
          record.fact().orderId(),
          clock(record.fact().time()),
          clock(record.position().sourceTime()));
    }
    paragraph(table.row("...", null, null, null));
  }

  /**
   * Leaves cancellations out, which bear the time of their order and so look later than they are.
   */
  private static List<LateRecord> latest(List<LateRecord> late) {
    return late.stream()
        .filter(record -> !(record.fact() instanceof Order order && order.cancelled()))
        .sorted(
            Comparator.comparingLong(
                record -> record.fact().time() - record.position().sourceTime()))
        .limit(LATE_EXAMPLES)
        .toList();
  }

  private void showCorrected(SortedMap<Long, DemoFigures> streamed, Warehouse warehouse) {
    SortedMap<Long, DemoFigures> corrected = DemoFigures.byHour(warehouse);
    SortedMap<Long, DemoFigures> truth = new TreeMap<>();
    Truth.byHour(traffic).forEach((hour, right) -> truth.put(hour, DemoFigures.of(right)));
    var table =
        new TextTable(
            "hour (UTC)",
            "orders",
            "paid in 10 min",
            "rate",
            "paid USD",
            "rate before",
            "true rate");
    corrected.forEach(
        (hour, now) ->
            addRow(
                table,
                label(hour),
                now,
                streamed.getOrDefault(hour, DemoFigures.NONE),
                truth.getOrDefault(hour, DemoFigures.NONE)));
    addRow(table, "all", total(corrected), total(streamed), total(truth));
    paragraph(table);
    TruthComparison rows = TruthComparison.of(traffic, warehouse);
    if (!corrected.equals(truth) || !rows.isExact()) {
      throw new PaylakeException(
          "The tables differ from the generator's truth, which is a fault in paylake. "
              + rows.describeDifferences());
    }
    heading(
        "The figures equal the generator's truth, and so do all %s orders and attempts, row by row."
            .formatted(count(rows.rightRows())));
  }

  private void showCause(Config config) {
    try (Database database = Database.open(config)) {
      var cause = new DemoCause(database);
      heading("5. " + cause.question());
      paragraph(cause.outcomes());
      paragraph(cause.providers());
      heading(cause.answer());
    }
  }

  private static void addRow(
      TextTable table, String label, DemoFigures now, DemoFigures before, DemoFigures truth) {
    table.row(
        label,
        now.orders(),
        now.paidOrders(),
        now.rate(),
        now.money(),
        before.rate(),
        truth.rate());
  }

  /** Prefers an order that a late payment has turned from unpaid to paid. */
  private static String orderToExplain(List<LateRecord> late, Warehouse warehouse) {
    Set<String> lateOrders =
        late.stream()
            .map(LateRecord::fact)
            .filter(fact -> fact.input() == Input.ORDERS)
            .map(Fact::orderId)
            .collect(toSet());
    return warehouse.orders().rows().stream()
        .filter(verdict -> verdict.correctedBy() != null && verdict.paidInTime())
        .map(verdict -> verdict.order().orderId())
        .filter(id -> !lateOrders.contains(id))
        .findFirst()
        .orElseGet(() -> late.get(0).fact().orderId());
  }

  private void suggest(String lateOrder) {
    heading("The tables stay in " + folder.warehouse() + ". Try next:");
    String paylake = System.getProperty("paylake.command", "paylake");
    paragraph(
        """
        %1$s report -c %2$s --by provider
        %1$s query -c %2$s "SELECT * FROM pay_rate_hourly"
        %1$s query -c %2$s "SELECT reason, count(*) FROM rejects GROUP BY 1"
        %1$s explain -c %2$s %3$s
        %1$s verify -c %2$s
        """
            .formatted(shellWord(paylake), shellWord(configFile), lateOrder));
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static DemoFigures total(SortedMap<Long, DemoFigures> hours) {
    return hours.values().stream().reduce(DemoFigures.NONE, DemoFigures::plus);
  }

  private static String label(long hour) {
    return Times.format(hour).substring(0, "2026-03-01T09:00".length()).replace('T', ' ');
  }

  static String clock(long time) {
    return CLOCK.format(Instant.ofEpochMilli(time));
  }

  private void heading(String text) {
    out.println();
    out.println(text);
  }

  private void paragraph(Object text) {
    out.println();
    text.toString().lines().forEach(line -> out.println(("   " + line).stripTrailing()));
  }
}
