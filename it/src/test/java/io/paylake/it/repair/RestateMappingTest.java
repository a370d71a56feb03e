package io.paylake.it.repair;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.it.Pipeline;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.TestInputs;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Under a changed mapping the source is read again, and replaces what is stored, but never with
 * less by accident.
 */
@Tag("slow")
class RestateMappingTest {
  private static final String OTHER_HOURS = "SELECT hour(hour) FROM hours WHERE other_mapping";
  private static final String ONLY_PAID = "{status: [PAID]}";

  @TempDir Path folder;

  @Test
  void countedFailuresShowAsAnotherMappingUntilARestateBesideTheStreamRemovesThem()
      throws Exception {
    var shop = LocalShop.onKafka(folder, 1).trade(100);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("run", "--once");
    shop.set("payments.where", ONLY_PAID).trade(170);
    assertThat(pipeline.ok("run", "--once").err())
        .contains("The mapping has changed", "paylake restate");

    assertThat(pipeline.lines(OTHER_HOURS)).containsExactly("20", "21");
    assertThat(pipeline.run("status").out())
        .contains("2 hours are stored under another mapping", "payments.where.status");
    assertThat(pipeline.ok("verify").err()).contains("2 hours are stored under another mapping");
    Path export =
        Files.writeString(
            folder.resolve("export.jsonl"), TestInputs.json(payment("o1", at("20:01"))));
    assertThat(pipeline.run("load", "--payments", export).err())
        .contains("maps the rows differently", "paylake restate");

    try (StreamRun running = shop.startAndCommit()) {
      assertThat(pipeline.ok("restate").out())
          .contains(
              "The payments are read again and replaced, from the start up to 2026-03-02T22:00:00Z");
      Pipeline.stop(running);
    }
    shop.assertEndsAsFresh();
    assertThat(pipeline.ok("restate").out()).contains("Nothing to restate");
  }

  @Test
  void rowsThatMoveAcrossTheEndsOfARangeAreNeitherDoubledNorLost() {
    var shop = LocalShop.onFiles(folder, 2).trade(12 * 60);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("load");
    String totals =
        "SELECT count(*), count(DISTINCT order_id), (SELECT count(*) FROM payments), (SELECT count(*) FROM rejects) FROM orders";
    List<String> before = pipeline.lines(totals);

    shop.zone("Europe/Berlin");
    pipeline.ok("restate", "--from", "2026-03-03T00:00:00Z", "--to", "2026-03-03T03:00:00Z");
    assertThat(pipeline.lines(totals)).isEqualTo(before);
    assertThat(pipeline.lines(OTHER_HOURS)).contains("23", "3").doesNotContain("0", "1", "2");
    pipeline.ok("verify");

    pipeline.ok("restate");
    shop.assertAsFresh();
  }

  @Test
  void aTopicThatLostItsStartIsRefusedWithTheTimeThatItCovers() {
    var shop = LocalShop.onKafka(folder, 3).trade(300);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("run", "--drain");
    try (Admin admin = TestKafka.shared().admin()) {
      TestKafka.await(
          admin
              .deleteRecords(
                  Map.of(
                      new TopicPartition(pipeline.topic(Input.PAYMENTS), 1),
                      RecordsToDelete.beforeOffset(40)))
              .all());
    }
    List<String> before = pipeline.lines("FROM payments ORDER BY ALL");
    shop.set("payments.where", ONLY_PAID);

    Cli.Result refused = pipeline.run("restate");
    assertThat(refused.status()).isOne();
    assertThat(refused.err())
        .contains("Kafka has deleted older messages", "--from 2026-03-02T22:00:00Z");
    assertThat(pipeline.lines("FROM payments ORDER BY ALL")).isEqualTo(before);

    pipeline.ok("restate", "--from", "2026-03-02T22:00:00Z");
    assertThat(pipeline.lines(OTHER_HOURS)).containsExactly("20", "21");
    pipeline.ok("restate", "--accept");
    assertThat(pipeline.lines(OTHER_HOURS)).isEmpty();
    assertThat(pipeline.lines("SELECT count(*) FROM payments WHERE hour(pay_time) IN (20, 21)"))
        .containsExactly(
            "" + before.stream().filter(row -> row.matches(".*2026-03-02T2[01]:.*")).count());
    pipeline.ok("verify");
  }

  @Test
  void aMissingFileAMistypedFilterAndAWrongKeyAreRefused() throws IOException {
    var shop = LocalShop.onFiles(folder, 4).trade(120).trade(120);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("load");

    assertThat(pipeline.set("payments.where", "{status: [PAYED]}").run("restate").err())
        .contains("The source gives 0 payments");
    assertThat(
            pipeline
                .unset("payments.where")
                .set("payments.fields", "{order: payment_id}")
                .run("restate")
                .err())
        .contains("no order would be paid");
    assertThat(pipeline.set("payments.fields", "{amount: status}").run("restate").err())
        .contains("This mapping rejects");
    pipeline.unset("payments.fields");
    shop.set("payments.where", ONLY_PAID);
    Path archived =
        Files.move(folder.resolve("payments/0003.jsonl"), folder.resolve("archived.jsonl"));
    assertThat(pipeline.run("restate").err())
        .contains("files or topics that are gone", "--from 2026-03-02T22:00:00Z", "--accept-loss");

    pipeline.ok("restate", "--payments", archived);
    shop.assertAsFresh();
  }

  @Test
  void rowsOfAFileThatIsGoneAreMissedThoughOthersMoveIntoTheirHours() throws IOException {
    var shop = LocalShop.onFiles(folder, 5).trade(60).trade(240);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("load");
    List<String> orders = pipeline.lines("SELECT order_id FROM orders ORDER BY 1");
    Files.delete(folder.resolve("orders/0002.jsonl"));
    shop.zone("Europe/Berlin");

    assertThat(pipeline.run("restate").err()).contains("--from 2026-03-02T21:00:00Z");
    pipeline.ok("restate", "--from", "2026-03-02T21:00:00Z");

    assertThat(pipeline.lines("SELECT order_id FROM orders ORDER BY 1")).isEqualTo(orders);
  }

  @Test
  void anExportThatIsOverwrittenEachDayDoesNotLoseTheDaysBefore() throws IOException {
    Pipeline pipeline = Pipeline.onFiles(folder).send(payment("a", at("10:01")));
    Path export =
        Files.writeString(
            folder.resolve("orders/export.csv"),
            "order_id,region,order_time\na,north,2026-03-02T10:00:00Z\n");
    pipeline.ok("load");
    Files.writeString(
        export,
        "order_id,region,order_time\nb,north,2026-03-03T09:00:00Z\nc,south,2026-03-03T10:00:00Z\nlate,south,2026-03-02T08:00:00Z\n");
    pipeline.send(payment("b", at("09:01") + Times.DAY)).ok("load");

    assertThat(pipeline.set("orders.dimensions", "[region]").run("restate").err())
        .contains("have other content now", "--from 2026-03-02T11:00:00Z");
    pipeline.ok("restate", "--from", "2026-03-03");

    assertThat(pipeline.lines("SELECT order_id, region FROM orders ORDER BY 1"))
        .containsExactly("a,", "b,north", "c,south", "late,");
  }

  @Test
  void anOlderExportDoesNotStandInForItsCorrectionButAFilteredRowIsNotMissed() throws IOException {
    Pipeline pipeline = Pipeline.onFiles(folder).send(payment("b", at("10:06")));
    String header = "order_id,kind,amount,order_time\n";
    String rows = "a,test,1,2026-03-02T10:00:00Z\nb,real,%d,2026-03-02T10:05:00Z\n";
    Files.writeString(folder.resolve("orders/1.csv"), header + rows.formatted(100));
    Path correction =
        Files.writeString(folder.resolve("orders/2.csv"), header + rows.formatted(10));
    pipeline.ok("load");
    pipeline.set("orders.where", "{kind: [real]}");

    Files.delete(correction);
    assertThat(pipeline.run("restate").err()).contains("files or topics that are gone");

    Files.writeString(correction, header + rows.formatted(11));
    pipeline.ok("restate");
    assertThat(pipeline.lines("SELECT order_id, amount::INT FROM orders")).containsExactly("b,11");
  }

  @Test
  void rowsThatVanishedFromAnExportGoAndMendedRejectsComeIn() throws IOException {
    Pipeline pipeline = Pipeline.onFiles(folder).send(payment("a", at("10:01")));
    Path export = folder.resolve("orders/export.csv");
    String kept = "order_id,order_time\na,2026-03-02T10:00:00Z\n";
    Files.writeString(export, kept + "b,2026-03-02T10:05:00Z\nc,yesterday\n");
    pipeline.ok("run", "--drain");
    Files.writeString(export, kept + "d,2026-03-02T10:06:00Z\nc,2026-03-02T10:07:00Z\n");

    assertThat(pipeline.ok("restate", "--from", "2026-03-02").out())
        .contains("no longer has, and that go: 1");

    assertThat(pipeline.lines("SELECT order_id FROM orders ORDER BY 1"))
        .containsExactly("a", "c", "d");
    assertThat(pipeline.lines("FROM rejects")).isEmpty();
    pipeline.ok("verify");
  }
}
