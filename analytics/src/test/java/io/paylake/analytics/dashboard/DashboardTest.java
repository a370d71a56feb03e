package io.paylake.analytics.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.warehouse.SampleShop;
import io.paylake.warehouse.Shop;
import java.io.IOException;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DashboardTest {
  private static Shop shop;
  private static Dashboard dashboard;

  @BeforeAll
  static void start(@TempDir Path folder) {
    shop = SampleShop.in(folder);
    dashboard = serve(shop, 0);
  }

  @AfterAll
  static void stop() {
    dashboard.close();
    shop.close();
  }

  private static Dashboard serve(Shop served, int port) {
    return Dashboard.start(served.config(), port, unused -> new PipelineHealth(true, "", ""));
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

  /** Returns a card's rows as JSON, without quotation marks. */
  private static String rows(Dashboard from, String query) throws IOException {
    return get(from, "card.json?card=" + query).get("rows").toString().replace("\"", "");
  }

  @Test
  void currenciesAreNeverAdded() throws IOException {
    assertThat(rows(dashboard, "amounts"))
        .startsWith("[[EUR,null,4,2,120.0000,60.0000],[JPY,null,1,1,3000.0000,3000.0000],");
  }

  @Test
  void usersAreRecountedNotSummed() throws IOException {
    assertThat(rows(dashboard, "paying-users")).isEqualTo("[[2,1,0]]");
    assertThat(rows(dashboard, "unpaid-users")).isEqualTo("[[" + SampleShop.MARKUP + ",2,2,1.0]]");
  }

  @Test
  void aFiltersValueStaysTextAndAnEmptyOneMeansNone() throws IOException {
    assertThat(rows(dashboard, "paying-users&orders.region=")).isEqualTo("[[1,0,0]]");
    for (String text : List.of("north' OR ''='", "north\\", "north\0", "%s $1 ?")) {
      assertThat(rows(dashboard, "paying-users&orders.region=" + URLEncoder.encode(text, UTF_8)))
          .isEqualTo("[[0,0,0]]");
    }
  }

  @Test
  void aValueWithALineBreakFiltersBothWeeksAndAUserKeepsTheOrdersOfBoth(@TempDir Path folder)
      throws IOException {
    long before = Facts.at("08:00") - 7 * Times.DAY;
    var earlier =
        new Order("a", "ann", 1, "EUR", Dimensions.of("a\r\nb", "v"), before, Version.EVENT);
    try (var weeks = new Shop(folder, "[region, value]");
        var served = serve(weeks, 0)) {
      weeks
          .store(
              earlier,
              Facts.payment("a", before),
              SampleShop.sale("b", "ann", 1, "EUR", "a\r\nb", "08:00"))
          .progress();

      assertThat(rows(served, "unpaid-users&day=2026-03-02&compare&orders.region=a%0D%0Ab"))
          .isEqualTo("[[ann,1,0,1,1,1.0,0.0]]");
    }
  }

  @Test
  void cardsOfOneMomentIgnoreLaterCommits(@TempDir Path folder) throws IOException {
    try (var growing = new Shop(folder, "[region, value]");
        var served = serve(growing, 0)) {
      assertThat(get(served, "view.json").get("stored").isNull()).isTrue();
      growing.store(SampleShop.sale("a", "bob", 1, "EUR", "east", "08:00")).progress();
      String moment = get(served, "view.json").get("moment").asText();
      growing.store(SampleShop.sale("b", "eve", 1, "EUR", "east", "08:00")).progress();

      assertThat(rows(served, "paying-users")).isEqualTo("[[2,0,0]]");
      assertThat(rows(served, "paying-users&moment=" + moment)).isEqualTo("[[1,0,0]]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          view.json?range=soon | 400 | a length such as 6h
          view.json?day=2026-02-30 | 400 | must be a day
          view.json?from=2026-03-02&to=2026-03-01 | 400 | must end after
          card.json?card=breakdown&by=%22x | 400 | is not a dimension
          card.json?card=failures&sort=1 | 400 | no column
          card.json?card=failures&rows=-1 | 400 | must be a number
          card.json?card=failures&moment=0 | 410 | outdated
          order.json?order=z | 404 | z
          """)
  void aFaultyRequestIsToldWhy(String path, int status, String reason) throws IOException {
    assertThat(ask("GET /" + path, "localhost")).startsWith("HTTP/1.1 " + status).contains(reason);
  }

  @Test
  void answersOnlyReadsOfItsOwnPagesUnderItsOwnName() throws IOException {
    assertThat(ask("GET /", "localhost:9000")).startsWith("HTTP/1.1 200").contains("default-src");
    assertThat(ask("GET /uplot/uPlot.esm.js", "127.0.0.1"))
        .startsWith("HTTP/1.1 200")
        .contains("uPlot");
    assertThat(ask("GET /view.json", "localhost.example")).startsWith("HTTP/1.1 403");
    assertThat(ask("POST /", "localhost")).startsWith("HTTP/1.1 405");
    assertThat(ask("GET /../jvm.options", "localhost")).startsWith("HTTP/1.1 404");
    assertThat(ask("GET /view.json", "localhost\r\nSec-Fetch-Site: cross-site"))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void aPortInUseIsAnErrorWithAWayOut() {
    assertThatThrownBy(() -> serve(shop, dashboard.address().getPort()))
        .isExactlyInstanceOf(PaylakeException.class)
        .hasMessageContaining("Choose another with --port");
  }

  @Test
  void aSmallValueThatMadeAChangeRanksAboveALargeOneThatOnlyHoldsIt(@TempDir Path folder)
      throws IOException {
    List<Fact> facts = new ArrayList<>();
    for (String hour : List.of("08:00", "09:00")) {
      for (int n = 0; n < 20; n++) {
        facts.add(
            SampleShop.sale(
                hour + n, "u", 1, n < 19 ? "EUR" : "JPY", n < 4 ? "west" : "east", hour));
        if (hour.equals("08:00") || n > 4) {
          facts.add(Facts.payment(hour + n, Facts.at(hour)));
        }
      }
    }
    try (var changed =
            new Shop(folder, "[region, value]").store(facts.toArray(Fact[]::new)).progress();
        var served = serve(changed, 0)) {
      assertThat(rows(served, "pay-rate-drivers&from=2026-03-02T09:00&to=2026-03-02T10:00"))
          .startsWith("[[,null,20,20,0.7,0.95,-0.25],[orders.region,west,4,4,0.0,1.0,-0.2],");
    }
  }
}
