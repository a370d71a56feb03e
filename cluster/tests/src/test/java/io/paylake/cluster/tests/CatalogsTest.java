package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.common.Facts;
import io.paylake.diagnostics.status.Diagnosis;
import io.paylake.it.Pipeline;
import io.paylake.it.TestDatabase;
import io.paylake.runtime.StreamRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Catalogs in PostgreSQL and behind the REST protocol, from an embedded run. */
class CatalogsTest {
  @TempDir Path folder;

  @Test
  void keepsItsTablesInS3() throws Exception {
    TestDatabase database = TestDatabase.postgres();
    try (var store = new ObjectStore();
        var shop = new ClusterShop(folder)) {
      Map<String, String> catalog = new HashMap<>(store.properties());
      catalog.putAll(Map.of("type", "jdbc", "uri", database.url()));
      catalog.putAll(Map.of("jdbc.user", database.user(), "jdbc.password", database.password()));
      shop.pipeline()
          .set("warehouse.path", ObjectStore.LOCATION)
          .set("warehouse.catalog", new ObjectMapper().writeValueAsString(catalog));
      shop.playTheRest();

      Cli.Result withoutPlugin = shop.pipeline().run("run", "--drain");
      shop.pipeline().set("checkpoints.path", "checkpoints").ok("run", "--drain");

      assertThat(withoutPlugin.status()).isEqualTo(2);
      assertThat(withoutPlugin.err()).contains("checkpoints.path", "FLINK_PLUGINS_DIR");
      shop.assertExact();
      assertThat(store.objects()).anyMatch(name -> name.matches(".*/orders/data/.*\\.parquet"));
      assertTheDashboardFetchesOnlyNewFiles(shop.pipeline(), store);
    }
  }

  private static void assertTheDashboardFetchesOnlyNewFiles(Pipeline pipeline, ObjectStore store)
      throws Exception {
    try (Dashboard dashboard = Dashboard.start(pipeline.config(), 0, Diagnosis::healthOf)) {
      String card = dashboard.address() + "card.json?card=pay-curve&range=all";
      assertThat(Http.json(card).at("/rows/0/1").asLong()).isEqualTo(10_000);
      List<String> old = store.objects();
      String placed = pipeline.lines("SELECT epoch_ms(min(order_time)) FROM orders").get(0);
      pipeline.send(Facts.order("one more", Long.parseLong(placed))).ok("run", "--drain");
      store.fetched.clear();

      assertThat(Http.json(card).at("/rows/0/1").asLong()).isEqualTo(10_001);
      assertThat(store.fetched)
          .filteredOn(name -> name.endsWith(".parquet"))
          .isNotEmpty()
          .doesNotContainAnyElementsOf(old);
    }
  }

  @Test
  void outlivesTheCredentialsThatARestCatalogVends() throws Exception {
    long validMillis = 8_000;
    try (var store = new ObjectStore();
        var rest = new RestCatalog(folder, store, () -> store.expiringIn(validMillis));
        var shop = new ClusterShop(folder)) {
      Pipeline pipeline =
          shop.pipeline()
              .set(
                  "warehouse.catalog",
                  "{type: rest, uri: '%s', warehouse: '%s'}"
                      .formatted(rest.uri(), ObjectStore.LOCATION))
              .set("flink", "{restart-strategy.type: none}");
      try (StreamRun stream = pipeline.start()) {
        shop.playUntilMinute(60);
        shop.awaitCommitted();
        Thread.sleep(validMillis);
        shop.playTheRest();
        Eventually.await(
            () ->
                assertThat(pipeline.lines("SELECT count(*) > 8000 FROM orders"))
                    .containsExactly("true"));
        Pipeline.stop(stream);
      }
      pipeline.ok("run", "--drain");
      shop.assertExact();
    }
  }

  @Test
  void aRunningShopMovesFromItsFolderToARestCatalogOnS3() throws Exception {
    try (var store = new ObjectStore();
        var rest = new RestCatalog(folder, store);
        var shop = new ClusterShop(folder)) {
      Pipeline pipeline = shop.pipeline().setBoth("watermark", "{idle-after: 1h}");
      Path local = Files.copy(pipeline.configFile(), folder.resolve("local.yaml"));
      Path shared;
      try (StreamRun stream = pipeline.start()) {
        shop.playUntilMinute(90);
        shop.awaitCommitted();
        pipeline.ok("reconcile");
        shop.playUntilMinute(100);
        Map<String, String> catalog = new HashMap<>(store.properties());
        catalog.putAll(
            Map.of(
                "type",
                "rest",
                "uri",
                rest.uri(),
                "io-impl",
                "org.apache.iceberg.aws.s3.S3FileIO"));
        shared =
            pipeline
                .unset("warehouse.path")
                .set("warehouse.catalog", new ObjectMapper().writeValueAsString(catalog))
                .set("checkpoints.path", "shared-checkpoints")
                .configFile();
        Cli.ok("copy", "-c", local, "--to", shared);
        pipeline.ok("verify");
        shop.playUntilMinute(115);
        Pipeline.stop(stream);
      }
      Cli.ok("erase", "-c", local, "--user", "nobody");
      assertThat(Cli.ok("copy", "-c", local, "--to", shared).out())
          .contains("It has the stream's savepoint");
      PathUtils.deleteDirectory(folder.resolve("warehouse"));

      shop.playUntilMinute(140);
      pipeline.ok("run", "--once");
      shop.awaitCommitted();
      pipeline.set("window", "20m").set("orders.dimensions", "[]").ok("restate");
      pipeline.set("window", "10m").set("orders.dimensions", "[region]").ok("restate");
      pipeline.ok("erase", "--user", "nobody else");
      shop.playTheRest();
      pipeline.ok("run", "--drain");

      shop.assertExact();
      assertThat(store.objects()).anyMatch(name -> name.matches(".*/orders/data/.*\\.parquet"));
    }
  }

  @Test
  void saysThatAPasswordIsWrongWithoutRepeatingIt() throws Exception {
    TestDatabase database = TestDatabase.postgres();
    String uri = database.url() + "?password=hunter2&user=" + database.user();

    Cli.Result result =
        Pipeline.onFiles(folder)
            .set("warehouse.catalog", "{type: jdbc, uri: '" + uri + "'}")
            .run("run");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("password authentication failed").doesNotContain("hunter2");
  }
}
