package io.paylake.analytics.catalog;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.analytics.dashboard.PipelineHealth;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.TableName;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own client reads a warehouse in a nested namespace through the dashboard. */
class ReadOnlyCatalogTest {
  private static final Namespace OWN = Namespace.of("lake", "shop");
  private static final String ORDERS = "namespaces/lake%1Fshop/tables/orders";

  private final RESTCatalog client = new RESTCatalog();
  private Shop shop;
  private Dashboard dashboard;

  @BeforeEach
  void connect(@TempDir Path folder) {
    shop = new Shop(folder, "[]", "warehouse: {path: warehouse, namespace: lake.shop}");
    dashboard = Dashboard.start(shop.config(), 0, unused -> new PipelineHealth(true, "", ""));
    client.initialize(
        "client",
        Map.of("uri", dashboard.address() + "iceberg", "io-impl", LocalFileIO.class.getName()));
  }

  @AfterEach
  void close() throws IOException {
    client.close();
    dashboard.close();
    shop.close();
  }

  private HttpResponse<String> send(String method, String path, String site) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(dashboard.address() + "iceberg/v1/" + path))
            .header("Sec-Fetch-Site", site)
            .method(method, HttpRequest.BodyPublishers.noBody());
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void aTableFollowsTheCommits() {
    Table orders = client.loadTable(TableIdentifier.of(OWN, "orders"));
    assertThat(orders.currentSnapshot()).isNull();

    shop.store(order("a", at("08:00"))).progress();
    orders.refresh();

    assertThat(orders.newScan().planFiles())
        .map(task -> task.file().recordCount())
        .containsExactly(1L);
  }

  @Test
  void showsOnlyTheWarehousesOwnTables() {
    var schema = shop.warehouse().orders().iceberg().schema();
    List<TableIdentifier> others =
        List.of(TableIdentifier.of(OWN, "salaries"), TableIdentifier.of("lake", "hr", "orders"));
    others.forEach(other -> shop.warehouse().catalog().createTable(other, schema));

    assertThat(client.listNamespaces()).containsExactly(Namespace.of("lake"));
    assertThat(client.listNamespaces(Namespace.of("lake"))).containsExactly(OWN);
    assertThat(client.listNamespaces(OWN)).isEmpty();
    assertThat(client.listTables(OWN))
        .hasSameSizeAs(TableName.values())
        .allMatch(client::tableExists);
    assertThat(others).noneMatch(client::tableExists);
    assertThat(client.namespaceExists(Namespace.of("lake", "hr"))).isFalse();
  }

  @Test
  void showsNoPropertyThatMayBeSecret() throws Exception {
    ((SupportsNamespaces) shop.warehouse().catalog())
        .setProperties(OWN, Map.of("paylake.erasure-key", "hush"));
    shop.warehouse()
        .orders()
        .iceberg()
        .updateProperties()
        .set("s3.secret-access-key", "hush")
        .commit();

    for (String path : List.of("config", "namespaces/lake%1Fshop", ORDERS)) {
      assertThat(send("GET", path, "none").statusCode()).isEqualTo(200);
      assertThat(send("GET", path, "none").body()).doesNotContain("hush", "jdbc:");
    }
  }

  @Test
  void refusesWritesAndOtherSites() throws Exception {
    assertThatThrownBy(() -> client.dropTable(TableIdentifier.of(OWN, "orders")))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(send("DELETE", ORDERS, "none").statusCode()).isEqualTo(405);
    assertThat(send("POST", ORDERS, "none").body()).contains("read-only");
    assertThat(send("GET", ORDERS, "cross-site").statusCode()).isEqualTo(403);
    assertThat(send("GET", ORDERS, "none").statusCode()).isEqualTo(200);
  }
}
