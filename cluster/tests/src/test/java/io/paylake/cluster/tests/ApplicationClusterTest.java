package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.cluster.tests.Flink.Node;
import io.paylake.common.Eventually;
import io.paylake.it.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The job jar as an application, with a REST catalog and its tables in S3. */
@Timeout(900)
class ApplicationClusterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.paylake.cluster.tests.Flink#versions")
  void endsExactAfterAFailoverAndAnUpgradeFromASavepoint(String version) throws Exception {
    int zooKeeper = Flink.freePort();
    try (Flink flink =
            new Flink(
                "application",
                version,
                "high-availability.type: zookeeper",
                "high-availability.zookeeper.quorum: 127.0.0.1:" + zooKeeper,
                "high-availability.zookeeper.client.session-timeout: 10s",
                "high-availability.zookeeper.client.tolerate-suspended-connections: true",
                "high-availability.storageDir: " + folder.resolve("ha").toUri());
        Flink plain = new Flink("reconcile", version);
        var store = new ObjectStore();
        var catalog = new RestCatalog(folder, store);
        var shop = new ClusterShop(folder)) {
      Map<String, String> properties = new HashMap<>(store.properties());
      properties.putAll(Map.of("type", "rest", "uri", catalog.uri()));
      Pipeline pipeline = shop.pipeline();
      pipeline.set("warehouse.catalog", new ObjectMapper().writeValueAsString(properties));
      flink.startZooKeeper(zooKeeper);

      Path savepoint = runThroughAFailover(flink, shop);
      upgrade(flink, shop, savepoint);
      flink.close();
      shop.playTheRest();
      pipeline.ok("run", "--drain", "--no-reconcile");
      plain.startTaskManager(1);
      Node reconcile = plain.startApplication("reconcile", "-c", pipeline.configFile()).succeeded();

      assertThat(reconcile.log()).containsPattern("applied [1-9][\\d,]* late records");
      shop.assertExact();
      assertThat(store.objects()).anyMatch(name -> name.matches(".*/orders/data/.*\\.parquet"));
      assertThat(flink.logs() + plain.logs())
          .doesNotContain(ObjectStore.SECRET, ClusterShop.KAFKA_SECRET, ClusterShop.WEBHOOK_SECRET);
    }
  }

  /** Returns the job's last savepoint, in a folder that a start does not search. */
  private Path runThroughAFailover(Flink flink, ClusterShop shop) throws Exception {
    Path config = shop.pipeline().configFile();
    shop.playUntilMinute(50);
    Node taskManager = flink.startTaskManager(1);
    Node failing = flink.startApplication("run", "-c", config);
    shop.awaitCommitted();

    failing.kill();
    shop.playUntilMinute(90);
    Node successor = flink.startApplication("run", "-c", config);
    shop.awaitCommitted();
    Eventually.await(
        Flink.PATIENCE,
        () -> assertThat(successor.log()).contains("Flink has recovered the stream"));
    assertThat(successor.log()).contains("from Checkpoint");

    String stopped = shop.pipeline().ok("stop").out().strip();
    assertEndsAfterItsStop(successor);
    taskManager.kill();
    return Files.move(Path.of(stopped.replaceFirst(".* (file:)?", "")), folder.resolve("saved"));
  }

  private static void upgrade(Flink flink, ClusterShop shop, Path savepoint) throws Exception {
    shop.playUntilMinute(120);
    String cluster = "-Dhigh-availability.cluster-id=upgraded";
    flink.startTaskManager(2, cluster);
    Node upgraded =
        flink.startApplication(
            cluster,
            "-Dparallelism.default=2",
            "--fromSavepoint",
            savepoint,
            "run",
            "-c",
            shop.pipeline().configFile());
    shop.awaitCommitted();
    assertThat(upgraded.log()).contains("from savepoint " + savepoint);
    shop.pipeline().ok("stop");
    assertEndsAfterItsStop(upgraded);
  }

  /**
   * Flink 1.20.1 may fail a job once its last savepoint is complete, which {@code stop} makes up
   * for.
   */
  private static void assertEndsAfterItsStop(Node application) throws InterruptedException {
    if (application.awaitExit() != 0) {
      assertThat(application.log()).contains("Version: 1.20", "Event: 'WatermarkAlignmentEvent");
    }
  }
}
