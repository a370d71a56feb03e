package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.analytics.reporting.Dashboard;
import io.paylake.cli.Cli;
import io.paylake.it.Pipeline;
import io.paylake.it.TestDatabase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A catalog in PostgreSQL, from an embedded run. */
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
      try (Dashboard dashboard = Dashboard.start(shop.pipeline().config(), 0)) {
        var figures = Http.json(dashboard.address() + "figures.json");
        assertThat(figures.at("/sales/totals/orders").asLong()).isEqualTo(10_000);
      }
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
