package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.paylake.cli.Cli;
import io.paylake.cluster.tests.Flink.Node;
import io.paylake.common.Eventually;
import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.it.TestDatabase;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A JobManager and two TaskManagers, with a real broker and a catalog in PostgreSQL. */
@Tag("matrix")
@Timeout(900)
class SessionClusterTest {
  @TempDir Path folder;
  private Flink flink;
  private TestDatabase database;
  private ClusterShop shop;
  private Pipeline pipeline;

  @BeforeEach
  void prepare() throws Exception {
    database = TestDatabase.postgres();
    shop = new ClusterShop(folder);
    pipeline = shop.pipeline();
    pipeline.set(
        "warehouse.catalog",
        "{type: jdbc, uri: '%s?user=%s&password=%s'}"
            .formatted(database.url(), database.user(), database.password()));
  }

  @AfterEach
  void end() throws Exception {
    IOUtils.closeAll(flink, shop);
  }

  @ParameterizedTest
  @MethodSource("io.paylake.cluster.tests.Flink#versions")
  void endsExactAfterALostTaskManagerAStopAndARescale(String version) throws Exception {
    flink = new Flink("session", version);
    Node first = flink.startTaskManager(1);
    Node second = flink.startTaskManager(1);
    Node jobManager = flink.startSession();
    shop.playUntilMinute(40);
    flink
        .command("run", "-d", "-p", 2, Flink.JOB_JAR, "run", "-c", pipeline.configFile())
        .succeeded();
    shop.awaitCommitted();
    Eventually.await(
        Flink.PATIENCE,
        () ->
            Monitoring.assertNamesAreReported(
                jobManager.metrics() + first.metrics() + second.metrics()));
    assertThat(onCluster("run").err()).contains("Another stream is writing");

    shop.playUntilMinute(80);
    first.kill();
    flink.startTaskManager(3);
    shop.playUntilMinute(100);
    shop.awaitCommitted();
    assertThat(Http.json(newestJob() + "/checkpoints").at("/counts/restored").asInt()).isPositive();
    assertThat(onCluster("status", "--format", "json").out()).contains(flink.address(), "RUNNING");

    String savepoint = pipeline.ok("stop").out().strip().replaceFirst(".* ", "");
    shop.playUntilMinute(130);
    pipeline.set("flink", "{parallelism.default: 3, rest.port: 0}");
    Cli.Result resumed = onCluster("run");
    assertThat(resumed.status()).as(resumed.toString()).isZero();
    assertThat(resumed.err()).contains("starting from " + savepoint);
    assertThat(Http.json(newestJob()).findValuesAsText("parallelism"))
        .contains("3")
        .doesNotContain("2");
    shop.awaitCommitted();
    pipeline.ok("stop", "--cluster", flink.address());

    shop.playTheRest();
    pipeline.ok("run", "--drain", "--no-reconcile", "--cluster", flink.address());
    assertThat(pipeline.lines("SELECT count(*) > 0 FROM late_records")).containsExactly("true");
    pipeline.ok("reconcile", "--cluster", flink.address());
    assertThat(Http.json(newestJob()).path("name").asText()).isEqualTo("paylake reconcile");
    shop.assertExact();
    pipeline.set("window", "5m").ok("restate", "--cluster", flink.address());
    pipeline
        .set("window", "10m")
        .set("payments.null-values", "[none]")
        .ok("restate", "--cluster", flink.address());
    assertThat(
            pipeline
                .ok("delete", "--where", "true", "--dry-run", "--cluster", flink.address())
                .out())
        .containsPattern("10,000 +0 ");
    shop.assertExact();

    assertStatusNamesWhatEndedTheJob();
    assertRefusesWhatTheClusterCannotDoSafely();
    assertThat(flink.logs() + allPages())
        .doesNotContain(database.password(), ClusterShop.KAFKA_SECRET, ClusterShop.WEBHOOK_SECRET);
  }

  private void assertStatusNamesWhatEndedTheJob() throws Exception {
    pipeline.ok("run", "--cluster", flink.address());
    Eventually.await(
        Flink.PATIENCE,
        () -> assertThat(pipeline.run("status", "--format", "json").out()).contains("RUNNING"));
    String topic = pipeline.topic(Input.ORDERS);
    try (Admin admin = TestKafka.shared().admin()) {
      TestKafka.await(admin.deleteTopics(List.of(topic)).all());
      TestKafka.await(admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1))).all());
    }
    Eventually.await(
        Flink.PATIENCE,
        () -> assertThat(pipeline.run("status").out()).contains("The job has failed", "made anew"));
  }

  private void assertRefusesWhatTheClusterCannotDoSafely() throws Exception {
    // Each process has a working directory of its own, as each machine has a disk.
    pipeline.set("warehouse.namespace", "other");
    pipeline.set("checkpoints.path", "/proc/self/cwd/target/unshared");
    Cli.Result unshared = onCluster("run");
    assertThat(unshared.err()).contains("The checkpoint folder is not shared");
    assertThat(unshared.status()).isEqualTo(2);

    String unaligned = "execution.checkpointing.unaligned.enabled";
    Node client =
        flink.command(
            "run", "-D" + unaligned + "=true", Flink.JOB_JAR, "run", "-c", pipeline.configFile());
    assertThat(client.awaitExit()).isNotZero();
    assertThat(client.log()).contains(unaligned + " cannot be set this way");
  }

  private Cli.Result onCluster(Object... command) {
    return pipeline.run(
        Stream.concat(Stream.of(command), Stream.of("--cluster", flink.address())).toArray());
  }

  private String newestJob() {
    return pages().get(0);
  }

  private List<String> pages() {
    return Http.json(flink.address() + "/jobs/overview")
        .path("jobs")
        .valueStream()
        .sorted(Comparator.comparingLong((JsonNode job) -> -job.path("start-time").asLong()))
        .map(job -> flink.address() + "/jobs/" + job.path("jid").asText())
        .toList();
  }

  private String allPages() {
    var text = new StringBuilder(Http.get(flink.address() + "/jobmanager/config"));
    for (String job : pages()) {
      for (String page : List.of("", "/config", "/exceptions", "/accumulators")) {
        text.append(Http.get(job + page));
      }
    }
    return text.toString();
  }
}
