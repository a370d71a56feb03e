package io.paylake.bench.chaos;

import io.paylake.bench.Scratch;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Verdict;
import io.paylake.common.text.TextTable;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.Sale;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Kills restate, delete, erase and copy at random, and runs each again, with a stream going on
 * between them. At the end the tables must hold the truth, less the deleted orders and with a
 * pseudonym for each erased user.
 */
final class RepairChaos {
  private static final List<String> COMMANDS = List.of("restate", "delete", "erase", "copy");
  private static final int PARTITIONS = 3;
  private static final long ORDERS_FOR_EACH_KILL = 2_500;
  private static final int MOST_COMMITS = 24;
  private static final int MOST_DELAY_MILLIS = 60;
  private static final int MOST_ESCAPES = 12;

  private final Stage stage;
  private final Traffic traffic;
  private final int count;
  private final String servers;
  private final Random random;
  private final PrintWriter err;
  private final Set<String> deleted = new HashSet<>();
  private final Set<String> erased = new HashSet<>();
  private final Map<String, Integer> kills = new LinkedHashMap<>();
  private int repairs;

  RepairChaos(Scratch scratch, String servers, long seed, int count, PrintWriter err)
      throws IOException {
    this.servers = servers;
    this.random = new Random(seed);
    this.count = count;
    this.err = err;
    this.traffic =
        Traffic.shop()
            .withSetbacks()
            .seed(random.nextInt(1_000))
            .rate(1)
            .orders((count + 3) * ORDERS_FOR_EACH_KILL)
            .late(0.05)
            .duplicates(0.1)
            .dirty(0.01)
            .build();
    this.stage = new Stage(scratch, servers, "repair-", traffic);
  }

  TextTable run() throws IOException, InterruptedException {
    try (var topics =
        new KafkaDestination(
            new KafkaDestination.Topic(servers, "repair-orders"),
            new KafkaDestination.Topic(servers, "repair-payments"),
            PARTITIONS)) {
      var sender = new TrafficSender(traffic, topics);
      for (int index = 0; index < count; index++) {
        sender.playUntil(traffic.start() + traffic.durationMillis() * (index + 2) / (count + 3));
        topics.flush();
        stage.start("run", "--once").awaitSuccess();
        String command = COMMANDS.get(index % COMMANDS.size());
        int commits = strike(command);
        stage.start("verify").awaitSuccess();
        kills.merge(command, 1, Integer::sum);
        err.printf("%d/%d kill -9 of %s, after %d commits%n", index + 1, count, command, commits);
      }
      sender.play();
    }
    stage.setVariant(
        new Stage.Variant(stage.variant().warehouse(), "10m", stage.variant().nullValue()));
    stage.start("restate").awaitSuccess();
    stage.start("run", "--drain").awaitSuccess();
    stage.start("verify").awaitSuccess();
    var table = new TextTable("repairs", "count");
    kills.forEach((command, killed) -> table.row("kill -9 of " + command, killed));
    return table
        .row("repairs that outran their kill", repairs - count)
        .row("orders deleted", deleted.size())
        .row("users erased", erased.size())
        .row("orders and attempts equal to the truth", judge());
  }

  /** Makes repairs of one kind until one is killed, and returns the commits that it had made. */
  private int strike(String command) throws IOException, InterruptedException {
    int commits = MOST_COMMITS;
    for (int attempt = 0; attempt < MOST_ESCAPES; attempt++) {
      commits = 1 + random.nextInt(commits);
      repairs++;
      var moved =
          new Stage.Variant(
              "warehouse-" + repairs, stage.variant().window(), stage.variant().nullValue());
      String[] options = prepare(command, moved);
      long due = commitsSoFar() + commits;
      Child repair = stage.start(command, options);
      boolean killed =
          repair.runsUntil(() -> commitsSoFar() >= due)
              && repair.runsFor(random.nextInt(MOST_DELAY_MILLIS))
              && repair.kill();
      if (killed) {
        stage.start(command, options).awaitSuccess();
      }
      if (command.equals("copy")) {
        PathUtils.deleteDirectory(stage.folder().resolve(stage.variant().warehouse()));
        stage.setVariant(moved);
      }
      if (killed) {
        return commits;
      }
    }
    throw new PaylakeException(command + " keeps ending before it is killed.");
  }

  private String[] prepare(String command, Stage.Variant moved) throws IOException {
    Stage.Variant now = stage.variant();
    switch (command) {
      case "restate" -> {
        int changed = random.nextInt(3);
        stage.setVariant(
            new Stage.Variant(
                now.warehouse(),
                changed == 0 ? now.window() : now.window().equals("10m") ? "25m" : "10m",
                changed == 1 ? now.nullValue() : "none-" + repairs));
        return new String[0];
      }
      case "delete" -> {
        List<String> ids = someOrders(20).stream().map(Order::orderId).toList();
        deleted.addAll(ids);
        return new String[] {"--where", "order_id IN ('" + String.join("', '", ids) + "')"};
      }
      case "erase" -> {
        String user =
            someOrders(100).stream()
                .map(Order::userId)
                .filter(id -> id != null && !id.startsWith("erased-"))
                .findFirst()
                .orElseThrow();
        erased.add(user);
        return new String[] {"--user", user};
      }
      default -> {
        return new String[] {"--to", stage.other(moved).toString()};
      }
    }
  }

  private List<Order> someOrders(int wanted) {
    try (Warehouse warehouse = Warehouse.open(stage.config())) {
      List<Order> orders =
          warehouse.orders().rows().stream()
              .map(Verdict::order)
              .sorted(Comparator.comparing(Order::orderId))
              .toList();
      return random.ints(wanted, 0, orders.size()).mapToObj(orders::get).toList();
    }
  }

  /** Each commit writes a metadata file whose name starts with its number. */
  private long commitsSoFar() {
    long commits = 0;
    for (File warehouse : children(stage.folder().toFile())) {
      for (File table : children(new File(warehouse, "paylake"))) {
        commits +=
            children(new File(table, "metadata")).stream()
                .map(File::getName)
                .filter(name -> name.endsWith(".metadata.json"))
                .mapToLong(name -> 1 + Long.parseLong(name.substring(0, name.indexOf('-'))))
                .max()
                .orElse(0);
      }
    }
    return commits;
  }

  private static List<File> children(File folder) {
    File[] files = folder.listFiles();
    return files == null ? List.of() : List.of(files);
  }

  /** Returns the number of right rows, and fails on any other. */
  private long judge() {
    Map<String, String> pseudonyms = new HashMap<>();
    try (Warehouse warehouse = Warehouse.open(stage.config())) {
      Map<String, String> users = new HashMap<>();
      warehouse
          .orders()
          .rows()
          .forEach(row -> users.put(row.order().orderId(), row.order().userId()));
      Function<Sale, Verdict> rightRow =
          sale -> {
            Order order = sale.order();
            String user =
                erased.contains(order.userId())
                    ? pseudonyms.computeIfAbsent(order.userId(), id -> users.get(order.orderId()))
                    : order.userId();
            return sale.verdict().withOrder(order.with(user, order.dimensions(), order.version()));
          };
      Stream<Sale> kept = traffic.sales().filter(sale -> !deleted.contains(sale.order().orderId()));
      TruthComparison rows = TruthComparison.of(kept, rightRow, warehouse);
      if (!rows.isExact()
          || !pseudonyms.values().stream().allMatch(name -> name.startsWith("erased-"))) {
        throw new PaylakeException(
            "After the repairs, the erased users are %s, and %s"
                .formatted(pseudonyms, rows.describeDifferences()));
      }
      return rows.rightRows();
    }
  }
}
