package io.paylake.analytics.dashboard;

import static io.paylake.common.Facts.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.PaylakeException;
import io.paylake.warehouse.SampleShop;
import io.paylake.warehouse.Shop;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardTest {
  private static Shop shop;
  private static Dashboard dashboard;

  @BeforeAll
  static void start(@TempDir Path folder) {
    shop = SampleShop.in(folder);
    dashboard = Dashboard.start(shop.config(), 0, w -> new PipelineHealth(true, "", ""));
  }

  @AfterAll
  static void stop() {
    dashboard.close();
    shop.close();
  }

  private static JsonNode get(Dashboard from, String path) throws IOException {
    return new ObjectMapper().readTree(from.address().resolve(path).toURL().openStream());
  }

  private static String ask(String request, String host) throws IOException {
    try (var socket = new Socket(dashboard.address().getHost(), dashboard.address().getPort())) {
      String head = request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void figuresKeepCurrenciesAndStatesApart() throws IOException {
    JsonNode figures = get(dashboard, "figures.json");
    assertThat(figures.at("/sales/totals").toString().replace("\"", ""))
        .isEqualTo(
            "{orders:5,paidOrders:3,money:{EUR:{amount:120.0000,paidAmount:60.0000},"
                + "JPY:{amount:3000.0000,paidAmount:3000.0000}}}");
    assertThat(figures.at("/sales/hours"))
        .map(JsonNode::asText)
        .containsExactly("reconciled", "sealed", "suspect", "open");
    assertThat(figures.at("/sales/timeToPay").toString()).isEqualTo("[2," + "0,".repeat(18) + "1]");
    assertThat(figures.at("/inputs/0/arrivalDelay").toString()).isEqualTo("[10,200,3000]");
    assertThat(figures.at("/repairs/late/" + at("09:30")).asLong()).isOne();
    assertThat(figures.at("/repairs/changes/0/applied").asLong()).isEqualTo(4);
    assertThat(figures.at("/repairs/rejects/0/reason").asText()).isEqualTo("malformed");
    JsonNode lastHour = get(dashboard, "figures.json?range=1h&by=value");
    assertThat(lastHour.at("/sales/breakdown/groups/0/totals/orders").asLong()).isOne();
  }

  @Test
  void usersAreRecountedNotSummed() throws IOException {
    JsonNode buyers = get(dashboard, "users.json").get("buyers");
    assertThat(buyers.get("steps")).map(JsonNode::asLong).containsExactly(1L, 1L, 1L);
    assertThat(buyers.get("paying").asLong()).isOne();
    assertThat(buyers.at("/mostUnpaid/0/user").asText()).isEqualTo(SampleShop.MARKUP);
    assertThat(buyers.at("/mostUnpaid/0/unpaidOrders").asLong()).isEqualTo(2);
  }

  @Test
  void anEmptyWarehouseFillsAsCommitsCome(@TempDir Path folder) throws IOException {
    try (var empty = new Shop(folder, "[region, value]");
        var served = Dashboard.start(empty.config(), 0, w -> new PipelineHealth(true, "", ""))) {
      assertThat(get(served, "figures.json").at("/sales/totals/orders").asInt(-1)).isZero();
      empty.store(SampleShop.sale("a", "bob", 1, "EUR", "east", "08:00")).progress();
      assertThat(get(served, "figures.json").at("/sales/totals/orders").asInt()).isOne();
      assertThat(get(served, "users.json").at("/buyers/mostUnpaid")).hasSize(1);
    }
  }

  @Test
  void answersOnlyReadsOfItsOwnPagesUnderItsOwnName() throws IOException {
    assertThat(ask("GET /", "localhost:9000")).startsWith("HTTP/1.1 200").contains("default-src");
    assertThat(ask("GET /uplot.js", "127.0.0.1")).startsWith("HTTP/1.1 200").contains("uPlot");
    assertThat(ask("GET /figures.json", "localhost.example")).startsWith("HTTP/1.1 403");
    assertThat(ask("POST /", "localhost")).startsWith("HTTP/1.1 405");
    assertThat(ask("GET /../jvm.options", "localhost")).startsWith("HTTP/1.1 404");
    assertThat(ask("GET /figures.json?by=%22x", "localhost")).startsWith("HTTP/1.1 400");
    assertThat(ask("GET /users.json?range=2h", "localhost")).startsWith("HTTP/1.1 400");
  }

  @Test
  void aPortInUseIsAnErrorWithAWayOut() {
    assertThatThrownBy(
            () ->
                Dashboard.start(
                    shop.config(),
                    dashboard.address().getPort(),
                    w -> new PipelineHealth(true, "", "")))
        .isExactlyInstanceOf(PaylakeException.class)
        .hasMessageContaining("Choose another with --port");
  }
}
