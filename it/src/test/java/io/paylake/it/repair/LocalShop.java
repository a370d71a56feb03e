package io.paylake.it.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A shop whose times name no zone, and whose payments may fail. It knows every line that it has
 * sent, so it can compare its warehouse with a fresh one.
 */
final class LocalShop {
  private static final LocalDateTime OPENING = LocalDateTime.of(2026, 3, 2, 20, 0);
  private static final String TABLES =
      """
      SELECT * EXCLUDE (restated, version_kind, version_time, version_position, version_file, corrected_by) FROM %s ORDER BY ALL""";

  final Pipeline pipeline;

  private final Path folder;
  private final int partitions;
  private final Random random;
  private final List<Line> lines = new ArrayList<>();
  private final Set<String> deleted = new HashSet<>();
  private final Set<String> erased = new HashSet<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private int minute;
  private int orders;
  private int freshWarehouses;

  /** A row, and the second of the shop's day at which it is sent. */
  private record Line(Input input, String orderId, String user, long sentAt, String json) {}

  private LocalShop(Path folder, Pipeline pipeline, int partitions, long seed) {
    this.folder = folder;
    this.pipeline = pipeline.setBoth("watermark", "{strategy: bounded, idle-after: 1h}");
    this.partitions = partitions;
    this.random = new Random(seed);
    set("orders.dimensions", "[region, channel]").zone("UTC");
  }

  static LocalShop onKafka(Path folder, long seed) {
    return new LocalShop(folder, Pipeline.onKafka(folder, TestKafka.shared(), 2), 2, seed);
  }

  static LocalShop onFiles(Path folder, long seed) {
    return new LocalShop(folder, Pipeline.onFiles(folder), 1, seed);
  }

  /** Changes a setting that a fresh warehouse gets too. */
  LocalShop set(String key, String yaml) {
    settings.put(key, yaml);
    pipeline.set(key, yaml);
    return this;
  }

  LocalShop zone(String zone) {
    return set("orders.time-zone", zone).set("payments.time-zone", zone);
  }

  /**
   * Sends the rows of the next minutes, with an order every 40 seconds. Some rows come twice, and
   * some an hour late.
   */
  LocalShop trade(int minutes) {
    long from = minute * 60L;
    minute += minutes;
    for (; orders * 40L < minute * 60L; orders++) {
      sell("o" + orders, "user" + random.nextInt(12) + "x", orders * 40L);
    }
    send(line -> line.sentAt >= from && line.sentAt < minute * 60L);
    return this;
  }

  /** Sends every row so far again. */
  LocalShop replay() {
    send(line -> line.sentAt < minute * 60L);
    return this;
  }

  private void sell(String id, String user, long second) {
    int amount = 2 + random.nextInt(9);
    add(
        Input.ORDERS,
        id,
        user,
        second,
        "'user_id':'%s','amount':%d,'region':'r%d','channel':'c%d','order_time'"
            .formatted(user, amount, random.nextInt(2), random.nextInt(2)));
    for (int left = random.nextInt(3); left > 0; left--) {
      String status = random.nextInt(4) == 0 ? "FAILED" : "PAID";
      add(
          Input.PAYMENTS,
          id,
          user,
          second + random.nextInt(25 * 60),
          "'payment_id':'p%d','amount':%d,'status':'%s','pay_time'"
              .formatted(left, amount / left, status));
    }
  }

  private void add(Input input, String id, String user, long second, String fields) {
    String time = OPENING.plusSeconds(second).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    String json =
        "{'order_id':'%s','currency':'EUR',%s:'%s'}".formatted(id, fields, time).replace('\'', '"');
    for (int copies = random.nextInt(15) == 0 ? 2 : 1; copies > 0; copies--) {
      lines.add(new Line(input, id, user, second + (random.nextInt(15) == 0 ? 3_600 : 0), json));
    }
  }

  private void send(Predicate<Line> due) {
    for (Input input : Input.values()) {
      lines.stream()
          .filter(due)
          .filter(line -> line.input == input)
          .sorted(Comparator.comparingLong(Line::sentAt))
          .collect(
              Collectors.groupingBy(
                  line -> random.nextInt(partitions),
                  Collectors.mapping(Line::json, Collectors.toList())))
          .forEach(
              (partition, json) ->
                  pipeline.sendText(input, partition, json.toArray(String[]::new)));
    }
  }

  /** Deletes those stored orders for which a condition holds. */
  Cli.Result delete(String condition) {
    pipeline.ok("reconcile");
    deleted.addAll(pipeline.lines("SELECT order_id FROM orders WHERE " + condition));
    return pipeline.ok("delete", "--where", condition);
  }

  Cli.Result erase(String user) {
    erased.add(user);
    return pipeline.ok("erase", "--user", user);
  }

  /**
   * Drains, and compares with a warehouse that loads all rows but the deleted ones under the
   * present settings.
   */
  void assertEndsAsFresh() {
    pipeline.ok("run", "--drain");
    assertAsFresh();
  }

  void assertAsFresh() {
    pipeline.ok("verify");
    Pipeline fresh = Pipeline.onFiles(folder.resolve("fresh-" + freshWarehouses++));
    settings.forEach(fresh::set);
    Map<String, String> pseudonyms = pseudonyms();
    for (Input input : Input.values()) {
      fresh.sendText(
          input,
          0,
          lines.stream()
              .filter(
                  line ->
                      line.input == input
                          && line.sentAt < minute * 60L
                          && !deleted.contains(line.orderId))
              .map(
                  line ->
                      line.json.replace(line.user, pseudonyms.getOrDefault(line.user, line.user)))
              .toArray(String[]::new));
    }
    fresh.ok("load");
    for (String sql :
        List.of(
            TABLES.formatted("orders"),
            TABLES.formatted("payments"),
            "FROM order_metrics ORDER BY ALL",
            "FROM attempt_metrics ORDER BY ALL")) {
      assertThat(pipeline.lines(sql))
          .as(sql)
          .isNotEmpty()
          .containsExactlyElementsOf(fresh.lines(sql));
    }
    String failures = TABLES.formatted("failed_payments");
    assertThat(pipeline.lines(failures)).containsExactlyElementsOf(fresh.lines(failures));
    assertThat(pipeline.lines("FROM rejects WHERE reason <> 'deleted'")).isEmpty();
    assertThat(pipeline.lines("FROM hours WHERE other_mapping")).isEmpty();
  }

  /** Takes each erased user's pseudonym from one of their orders. */
  private Map<String, String> pseudonyms() {
    Map<String, String> byOrder =
        pipeline.lines("SELECT order_id, user_id FROM orders").stream()
            .map(row -> row.split(",", 2))
            .collect(Collectors.toMap(row -> row[0], row -> row[1], (one, other) -> one));
    Map<String, String> pseudonyms = new HashMap<>();
    lines.stream()
        .filter(line -> erased.contains(line.user) && byOrder.containsKey(line.orderId))
        .forEach(line -> pseudonyms.putIfAbsent(line.user, byOrder.get(line.orderId)));
    assertThat(pseudonyms.values())
        .doesNotHaveDuplicates()
        .allMatch(name -> name.startsWith("erased-"));
    return pseudonyms;
  }

  /** Starts the stream, and waits for one of its commits. */
  StreamRun startAndCommit() throws Exception {
    String sql = "SELECT max(sequence) FROM progress";
    List<String> before = pipeline.lines(sql);
    StreamRun run = pipeline.start();
    Eventually.await(() -> assertThat(pipeline.lines(sql)).isNotEqualTo(before));
    return run;
  }

  /** Writes a configuration that differs only in its warehouse, and returns its file. */
  Path configFor(String warehouse) throws IOException {
    return Files.writeString(
        folder.resolve(warehouse + ".yaml"),
        Files.readString(pipeline.configFile())
            .replaceFirst("(?m)^  path: .*", "  path: " + warehouse));
  }

  static String runOf(Cli.Result result) {
    return Pattern.compile("Done in (run-\\d+)")
        .matcher(result.out())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
