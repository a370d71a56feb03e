package io.paylake.it.dashboard;

import static io.paylake.common.Facts.at;
import static io.paylake.warehouse.SampleShop.sale;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.analytics.dashboard.PipelineHealth;
import io.paylake.common.Facts;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Version;
import io.paylake.it.Pipeline;
import io.paylake.warehouse.SampleShop;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;

/** What the page says when figures are missing, doubtful or old. */
class StatesBrowserSuite {
  @RegisterExtension static final Browser BROWSER = new Browser();

  @TempDir private Path folder;

  private static List<String> rows(String card) {
    return BROWSER.run(
        "return [...document.querySelectorAll(arguments[0])].map(row => row.innerText.replace(/\\s+/g, ' ').trim())",
        "#" + card + " tbody tr");
  }

  @Test
  void suspectAndOpenHoursAreNamedAndAStepShowsItsLeastSettledHour() {
    try (Shop shop = SampleShop.in(folder);
        var dashboard = Browser.serve(shop.config())) {
      BROWSER.open(dashboard.address(), "range=all");
      BROWSER.see("#notes", "1 hour is suspect (2 Mar 2026 10:00 – 11:00)");
      BROWSER.see("#unpaid-users", SampleShop.MARKUP);
      assertThat(BROWSER.texts("img")).isEmpty();
      BROWSER.inspect("suspect");

      BROWSER.open(dashboard.address(), "from=2026-02-01&to=2026-03-03");
      assertThat(BROWSER.steps("pay-rate")).last().asString().contains("2 Mar 2026", "suspect");
      BROWSER.open(dashboard.address(), "from=2026-02-23&to=2026-03-02T12:00");
      assertThat(BROWSER.steps("pay-rate"))
          .map(step -> step.replaceFirst(".* · (\\w+);.*", "$1"))
          .endsWith("reconciled", "sealed", "suspect", "open");
    }
  }

  @Test
  void thePipelinesCardsHaveTheirOwnTab() {
    try (Shop shop = SampleShop.in(folder);
        var dashboard = Browser.serve(shop.config())) {
      BROWSER.open(dashboard.address(), "range=all");
      assertThat(BROWSER.texts("#rejects")).isEmpty();
      BROWSER.follow("header", "Pipeline");

      assertThat(rows("hours"))
          .containsExactly(
              "2 Mar 08:00 2 Mar 09:00 reconciled 1 0",
              "2 Mar 09:00 2 Mar 10:00 sealed 1 1",
              "2 Mar 10:00 2 Mar 11:00 suspect 1 0",
              "2 Mar 11:00 2 Mar 12:00 open 1 0");
      BROWSER.see("#late dl", "Set aside 1 Pending 1");
      BROWSER.see("#rejects", "of all time");
      assertThat(rows("rejects")).singleElement().asString().startsWith("orders malformed – 1 ");
      assertThat(rows("changes")).containsExactly("2 Mar 08:00 2 Mar 13:00 run-1 4 1 0.0% 50.0%");
      BROWSER.see("#inputs", "10 ms / 200 ms / 3 s", "rows read 7", "stored 5");
      BROWSER.inspect("pipeline");
    }
  }

  @Test
  void estimatedHoursAreNamed() {
    var copied =
        new Version(Version.Kind.SNAPSHOT, at("15:00"), 1, FileState.NONE, at("10:01"), true);
    try (Shop shop =
            new Shop(folder)
                .store(
                    Facts.order("a", at("10:00")),
                    Facts.payment("a", at("10:01")).withVersion(copied))
                .progress();
        var dashboard = Browser.serve(shop.config())) {
      BROWSER.open(dashboard.address(), "");

      BROWSER.see("#notes", "1 hour is estimated (2 Mar 2026 10:00 – 11:00)");
      BROWSER.inspect("estimated");
    }
  }

  @Test
  void aCardSaysThatItsFieldIsAbsent() {
    Pipeline shop =
        Pipeline.onFiles(folder)
            .sendText(Input.ORDERS, 0, "{\"order_id\":\"a\",\"order_time\":" + at("10:00") + "}")
            .sendText(Input.PAYMENTS, 0, "{\"order_id\":\"b\",\"pay_time\":" + at("10:01") + "}");
    shop.ok("load");
    try (var dashboard = Browser.serve(shop.config())) {
      BROWSER.open(dashboard.address(), "");

      BROWSER.see("#amounts", "These orders have no amount. orders.fields.amount");
      BROWSER.see("#paying-users", "These orders have no user. orders.fields.user");
      BROWSER.see("#unpaid-users", "These orders have no user.");
      BROWSER.see("#success-rate", "set payments.failed-when");
      BROWSER.inspect("absent-fields");

      BROWSER.open(dashboard.address(), "day=2026-01-01");
      BROWSER.see("#pay-rate", "No order is stored in this period.");
      BROWSER.inspect("empty-period");
    }
  }

  @Test
  void whenEveryOrderIsRejectedThePageGivesTheReasonAndTheFix() {
    try (var shop = new Shop(folder);
        var dashboard = Browser.serve(shop.config())) {
      BROWSER.open(dashboard.address(), "");
      BROWSER.see("#nothing-stored", "paylake load");
      BROWSER.see("#status", "needs attention");
      BROWSER.inspect("empty");

      shop.reject(Input.ORDERS).progress();

      BROWSER.see("#nothing-stored", "Orders were rejected.");
      BROWSER.see("#rejects", "It is not JSON.", "paylake reconcile --retry-rejects");
      BROWSER.inspect("all-rejected");
    }
  }

  @Test
  void aRefreshMovesAllCardsAtOnceAndKeepsTheFocusTheTipAndTheCurrency() {
    try (var shop = new Shop(folder, "[region, value]", "checkpoints: {interval: 1s}");
        var dashboard = Browser.serve(shop.config())) {
      shop.store(sale("a", "ann", 1, "EUR", "east", "08:00")).progress();
      BROWSER.open(dashboard.address(), "day=2026-03-02");
      BROWSER.find("#orders step-chart").sendKeys(Keys.HOME, Keys.RIGHT);
      BROWSER.run(
          """
          const read = selector => document.querySelector(selector).textContent;
          window.seen = new Set();
          new MutationObserver(() =>
            seen.add(read('#orders [data-figure=orders]') + ' ' + read('#paying-users [data-figure=users]'))
          ).observe(document.body, {subtree: true, characterData: true, childList: true});""");

      for (int order = 2; order <= 30; order++) {
        shop.store(sale("o" + order, "u" + order, 1, "JPY", "east", "09:00")).progress();
      }

      BROWSER.see("#paying-users [data-figure=users]", "30");
      assertThat(BROWSER.<List<String>>run("return [...seen]"))
          .hasSizeGreaterThan(1)
          .allMatch(ordersAndUsers -> ordersAndUsers.matches("(\\d+) \\1"));
      BROWSER.see("#orders step-chart:focus .tip", "2 Mar 00:15");
      BROWSER.see("#amounts", "Ordered, EUR 1.00");
    }
  }

  @Test
  void oldFiguresUnderANewPeriodAreMarkedAsLoading() {
    try (Shop shop = SampleShop.in(folder);
        var dashboard = Browser.serve(shop.config())) {
      BROWSER.open(dashboard.address(), "range=all");
      var slow = new ChromiumNetworkConditions();
      slow.setLatency(Duration.ofMinutes(1));
      BROWSER.driver().setNetworkConditions(slow);
      try {
        BROWSER.find("a[href$='range=1h']").click();

        assertThat(BROWSER.texts(".card h2"))
            .isNotEmpty()
            .allMatch(title -> title.endsWith("Loading…"));
        BROWSER.inspect("loading");
      } finally {
        BROWSER.driver().deleteNetworkConditions();
      }
    }
  }

  @Test
  void aServerThatHangsOrIsGoneIsSaidAtTheTop() {
    var answers = new Semaphore(1);
    try (Shop shop = SampleShop.in(folder)) {
      try (var dashboard =
          Dashboard.start(
              shop.config(),
              0,
              warehouse -> {
                answers.acquireUninterruptibly();
                return new PipelineHealth(true, "flowing", "Records flow.");
              })) {
        BROWSER.open(dashboard.address(), "range=all");
        BROWSER.see("#health.good", "Records flow.");
        BROWSER.see("#health.bad", "does not answer. The figures below may be old.");
        answers.release(1000);
        BROWSER.see("#health.good", "Records flow.");
      }
      BROWSER.see("#health.bad", "does not answer. The figures below may be old.");
      BROWSER.inspect("server-gone");
    }
  }
}
