package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Eventually;
import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.RandomRows;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.config.MappingConfig;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.TestKafka;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The whole product against a brute-force answer, for rows that change. Two shops share their order
 * numbers. Each input has two blocks, a topic and a folder, whose changes and snapshot rows come in
 * any order, with the stream stopped or killed in between.
 */
@Tag("slow")
class VersionsConvergenceTest {

  private static final int PARTITIONS = 2;
  private static final int RUNS = 3;

  /** Joined without care, several of these shops and numbers would give one id. */
  private static final List<List<String>> KEYS =
      List.of(List.of("a|b", "c"), List.of("a", "b|c"), List.of("a", "c"), List.of("b", "c"));

  @TempDir Path folder;
  private final Map<String, List<String>> partsById = new HashMap<>();
  private Random random;
  private Pipeline pipeline;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Integer.getInteger("paylake.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void reconciledTablesHoldTheAnswerAndEveryRowIsAccountedFor(long seed) throws Exception {
    random = new Random(seed);
    List<Fact> facts = reports(seed % 2 == 0 ? 3 * Times.DAY : Times.HOUR);
    pipeline = Pipeline.onKafka(folder, TestKafka.shared(), PARTITIONS);
    configure(Input.ORDERS, "id: [shop, no], time: at, changed: updated_at");
    configure(Input.PAYMENTS, "order: [shop, no], time: updated_at, created: at, failure: code");

    for (int run = 1; run <= RUNS; run++) {
      send(run, facts.subList(facts.size() * (run - 1) / RUNS, facts.size() * run / RUNS));
      pipeline.set("flink", "{parallelism.default: %d}".formatted(1 + random.nextInt(3)));
      if (run == 2) {
        try (StreamRun killed = pipeline.start()) {
          Eventually.await(() -> assertThat(rowsRead(killed)).isPositive());
        }
      }
      pipeline.ok("run", run == RUNS || random.nextInt(4) == 0 ? "--drain" : "--once");
      if (random.nextBoolean()) {
        pipeline.ok("reconcile");
      }
      pipeline.ok("verify");
    }

    var answer = new NaiveAnswer(facts);
    try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
      assertThat(warehouse.orders().rows())
          .map(row -> row.withCorrectedBy(null))
          .containsExactlyInAnyOrderElementsOf(answer.verdicts());
      assertThat(warehouse.payments().rows())
          .map(row -> asLogged(row.payment()))
          .containsExactlyInAnyOrderElementsOf(
              answer.payments().stream().map(VersionsConvergenceTest::asLogged).toList());
      assertThat(warehouse.metrics().rows()).containsExactlyInAnyOrderElementsOf(answer.metrics());
      assertThat(warehouse.failedPayments().rows())
          .map(row -> asLogged(row.payment()))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              answer.failures().stream().map(VersionsConvergenceTest::asLogged).toList());
      assertThat(warehouse.attemptMetrics().rows())
          .containsExactlyInAnyOrderElementsOf(answer.attemptMetrics());
    }
    assertThat(
            pipeline.lines(
                """
            SELECT sum(rows_read), sum(stored + late + duplicates + superseded + deferred), sum(rejected),
              sum(superseded) > 0, sum(deferred) > 0
            FROM progress WHERE sequence = (SELECT max(sequence) FROM progress)"""))
        .containsExactly(facts.size() + "," + facts.size() + ",0,true,true");
  }

  /** Returns the reports in the order of their changes, but for a fifth that come at any time. */
  private List<Fact> reports(long longAfter) {
    var rows = new RandomRows(random, 10 * Times.MINUTE, longAfter);
    List<Fact> facts = new ArrayList<>();
    for (int number = 0; number < 300; number++) {
      List<String> key = KEYS.get(number % KEYS.size());
      List<String> parts = List.of(key.get(0), key.get(1) + number / KEYS.size());
      String id =
          parts.stream().map(part -> part.replace("|", "\\|")).collect(Collectors.joining("|"));
      partsById.put(id, parts);
      facts.addAll(rows.history(id, Facts.at("10:00") + random.nextLong(4 * Times.HOUR)));
    }
    // This log has no earlier values, so it shows a transition as any other update.
    facts.replaceAll(
        fact ->
            fact.failed() && fact.version().kind() == Version.Kind.TRANSITION
                ? fact.withVersion(asUpdate(fact.version()))
                : fact);
    facts.sort(Comparator.comparingLong(fact -> fact.version().changedAt()));
    for (int moved = facts.size() / 5; moved > 0; moved--) {
      Fact fact = facts.remove(random.nextInt(facts.size()));
      facts.add(random.nextInt(facts.size()), fact);
    }
    return facts;
  }

  private static Version asUpdate(Version version) {
    return new Version(
        Version.Kind.UPDATE,
        version.changedAt(),
        version.position(),
        version.file(),
        version.createdAt(),
        version.estimated());
  }

  private void configure(Input input, String fields) {
    String mapping =
        "format: debezium-json, %s: {status: [BAD]}, fields: {%s}"
            .formatted(MappingConfig.setbackKey(input), fields);
    pipeline
        .unset(input.label() + ".kafka")
        .set(
            input.label(),
            "[{kafka: {bootstrap-servers: '%s', topic: %s}, %s}, {files: %s, %3$s, watermark: {strategy: bounded, max-delay: 1m}}]"
                .formatted(
                    TestKafka.shared().bootstrapServers(),
                    pipeline.topic(input),
                    mapping,
                    input.label()));
  }

  private void send(int run, List<Fact> facts) throws IOException {
    for (Input input : Input.values()) {
      Map<Integer, List<String>> byPartition =
          facts.stream()
              .filter(fact -> fact.input() == input)
              .collect(
                  Collectors.groupingBy(
                      fact -> random.nextInt(PARTITIONS + 1),
                      Collectors.mapping(this::message, Collectors.toList())));
      Path file = Files.createDirectories(folder.resolve(input.label())).resolve(run + ".jsonl");
      Files.write(file, byPartition.remove(PARTITIONS));
      byPartition.forEach(
          (partition, messages) ->
              pipeline.sendText(input, partition, messages.toArray(String[]::new)));
    }
  }

  private String message(Fact fact) {
    Version version = fact.version();
    List<String> parts = partsById.get(fact.orderId());
    String row =
        "'shop':'%s','no':'%s','%s':'%s','amount':%s,'currency':'EUR','at':%d,'updated_at':%d"
            .formatted(
                parts.get(0),
                parts.get(1),
                fact instanceof Order ? "user_id" : "payment_id",
                fact.secondaryId(),
                Money.toDecimal(fact.amount()),
                fact instanceof Order ? fact.time() : version.createdAt(),
                version.changedAt());
    if (fact instanceof Order order ? order.cancelled() : fact.failed()) {
      row += ",'status':'BAD'";
    }
    if (fact instanceof Payment payment && payment.failureCode() != null) {
      row += ",'code':'" + payment.failureCode() + "'";
    }
    String op =
        switch (version.kind()) {
          case INSERT -> "c";
          case SNAPSHOT -> "r";
          default -> "u";
        };
    return ChangeMessages.change(op, row, System.currentTimeMillis(), version.position());
  }

  /** This log has no earlier values, so it cannot tell a first success from any other update. */
  private static List<Object> asLogged(Payment payment) {
    return List.of(
        payment.withVersion(Version.EVENT),
        payment.version().position(),
        payment.version().estimated());
  }

  private static long rowsRead(StreamRun run) {
    try {
      return run.rowsRead();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
