package io.paylake.it.dashboard;

import static io.paylake.it.dashboard.ExpectedFigures.RATE;
import static io.paylake.it.dashboard.ExpectedFigures.percent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.it.Pipeline;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares what each card shows with {@code paylake query}. */
class FiguresBrowserSuite {
  @RegisterExtension static final Browser BROWSER = new Browser();

  private static final String COUNTS = RATE + ", count(*) FILTER (ok), count(*)";
  private static final String USERS =
      "SELECT count(DISTINCT user_id), count(DISTINCT user_id) FILTER (ok) FROM o";

  private static Pipeline shop;
  private static Dashboard dashboard;

  @BeforeAll
  static void load(@TempDir Path folder) {
    shop = AdelaideShop.loadedIn(folder);
    dashboard = Browser.serve(shop.config());
  }

  @AfterAll
  static void stop() {
    dashboard.close();
  }

  private static String withoutSeparators(String text) {
    return text.replaceAll("(?<=\\d),(?=\\d)", "");
  }

  /** Returns the figures in each element of a selector. */
  private static List<String> figures(String selector, String which) {
    List<String> shown =
        BROWSER.run(
            """
            return [...document.querySelectorAll(arguments[0])].map(each =>
              [...each.querySelectorAll(arguments[1])].map(one => one.textContent.trim()).join(' '))""",
            selector,
            which);
    return shown.stream().map(FiguresBrowserSuite::withoutSeparators).toList();
  }

  private static List<String> figures(String selector) {
    return figures(selector, "[data-figure]");
  }

  private static List<String> table(String card) {
    return figures("[id='" + card + "'] tbody tr");
  }

  /** Returns each step's start and values. */
  private static List<String> chart(String card) {
    return BROWSER.steps(card).stream()
        .map(step -> step.replaceFirst("( UTC| ·)[^;]*", "").replaceAll(";[^:]*:| \\(.*?\\)", ""))
        .map(FiguresBrowserSuite::withoutSeparators)
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          day=2026-04-05 | 2026-04-05 | 2026-04-06 | 15 MINUTE | true | true
          day=2026-04-05&orders.region=r3 | 2026-04-05 | 2026-04-06 | 15 MINUTE | region = 'r3' | true
          from=2026-04-03&to=2026-04-07&payments.provider=O'Pay | 2026-04-03 | 2026-04-07 | 1 HOUR | true | provider = 'O''Pay'
          range=all&orders.currency=NZD&payments.provider=indigo&orders.region=r1 | 2026-03-20 | 2026-04-08 | 1 DAY \
          | currency = 'NZD' AND region = 'r1' | provider = 'indigo'
          from=2026-04-05T02:10%2B10:30&to=2026-04-05T02:50%2B09:30 | 2026-04-05 02:10:00+10:30 | 2026-04-05 02:50:00+09:30 \
          | 1 MINUTE | true | true
          """)
  void eachCardEqualsQuery(
      String view, String from, String to, String step, String ofOrders, String ofAttempts) {
    BROWSER.open(dashboard.address(), view);
    var expected = new ExpectedFigures(shop, from, to, step, ofOrders, ofAttempts);

    assertRates(expected);
    assertReasons(expected);
    assertVolumes(expected, ofOrders.contains("NZD") ? "NZD" : "AUD");
    assertThat(figures("#paying-users")).isEqualTo(expected.rows(USERS));
    assertThat(table("unpaid-users"))
        .isNotEmpty()
        .isEqualTo(
            expected.rows(
                """
                SELECT user_id, count(*) FILTER (NOT ok) AS unpaid, count(*), %s FROM o
                GROUP BY 1 HAVING unpaid > 0 ORDER BY 2 DESC, 1 LIMIT 8"""
                    .formatted(percent("unpaid", "count(*)"))));
  }

  private static void assertRates(ExpectedFigures expected) {
    assertThat(figures("#pay-rate")).isEqualTo(expected.rows("SELECT " + COUNTS + " FROM o"));
    assertThat(chart("pay-rate")).isEqualTo(expected.steps(RATE, "o"));
    assertThat(figures("#success-rate")).isEqualTo(expected.rows("SELECT " + COUNTS + " FROM a"));
    assertThat(chart("success-rate")).isEqualTo(expected.steps(RATE, "a"));
    String by = "SELECT %s, count(*), %s FROM %s GROUP BY 1 ORDER BY 2 DESC, 1";
    assertThat(table("by-orders.region"))
        .isEqualTo(expected.rows(by.formatted("region", RATE, "o")));
    assertThat(table("by-payments.provider"))
        .isEqualTo(expected.rows(by.formatted("provider", RATE, "a")));
    List<String> currencies = expected.rows(by.formatted("currency", RATE, "o"));
    assertThat(table("by-orders.currency"))
        .isEqualTo(currencies.size() > 1 ? currencies : List.of());
  }

  private static void assertReasons(ExpectedFigures expected) {
    assertThat(figures("#outcomes"))
        .containsExactly(
            String.join(
                " ",
                expected.rows(
                    "SELECT count(*) FROM o WHERE NOT ok GROUP BY outcome ORDER BY outcome DESC")));
    String unpaid = "if(count(ok) = 0, '–', (count(*) FILTER (outcome = '%s'))::VARCHAR)";
    List<String> reasons =
        expected.rows("SELECT DISTINCT outcome FROM o WHERE NOT ok ORDER BY 1").stream()
            .map(unpaid::formatted)
            .toList();
    assertThat(chart("outcomes")).isEqualTo(expected.steps(String.join(", ", reasons), "o"));
    assertThat(table("failures"))
        .isEqualTo(
            expected.rows(
                "SELECT failure, count(*), %s FROM a WHERE NOT ok GROUP BY 1 ORDER BY 2 DESC, 1"
                    .formatted(percent("count(*)", "sum(count(*)) OVER ()"))));
    assertThat(BROWSER.steps("pay-curve"))
        .map(step -> step.replaceFirst(".*: ", ""))
        .isEqualTo(
            expected.rows(
                """
                SELECT %s FROM o LEFT JOIN payments p USING (order_id),
                  unnest([10, 30, 60, 120, 300, 600, 900, 1200, 1800, 3600, 10800, 43200, 86400]) spans(span)
                GROUP BY span ORDER BY span"""
                    .formatted(
                        percent(
                            "count(*) FILTER (p.pay_time <= time + to_seconds(span))",
                            "count(*)"))));
  }

  private static void assertVolumes(ExpectedFigures expected, String currency) {
    String counts = "count(ok), count(*) FILTER (ok)";
    assertThat(figures("#orders")).isEqualTo(expected.rows("SELECT " + counts + " FROM o"));
    assertThat(chart("orders")).isEqualTo(expected.steps(counts, "o"));
    String sums =
        "coalesce(sum(amount), 0)::DECIMAL(18, 2)::VARCHAR, coalesce(sum(amount) FILTER (ok), 0)::DECIMAL(18, 2)::VARCHAR";
    String own = "(FROM o WHERE currency = '" + currency + "')";
    assertThat(figures("#amounts")).isEqualTo(expected.rows("SELECT " + sums + " FROM " + own));
    assertThat(chart("amounts")).isEqualTo(expected.steps(sums, own));
  }

  @Test
  void theWeekBeforeHasTheSameLocalTimesThoughTheClocksHaveChanged() {
    BROWSER.open(dashboard.address(), "day=2026-04-06&compare=week&orders.currency=AUD");
    var before =
        new ExpectedFigures(
            shop, "2026-03-30", "2026-03-31", "15 MINUTE", "currency = 'AUD'", "true");
    String was = "[data-figure$=_week_before]";

    assertThat(figures("#pay-rate", was)).isEqualTo(before.rows("SELECT " + COUNTS + " FROM o"));
    assertThat(figures("#success-rate", was))
        .isEqualTo(before.rows("SELECT " + COUNTS + " FROM a"));
    assertThat(figures("#paying-users", was)).isEqualTo(before.rows(USERS));
    assertThat(figures("[id='by-orders.region'] tbody tr", "[data-figure=value], " + was))
        .hasSameElementsAs(before.rows("SELECT region, count(*), " + RATE + " FROM o GROUP BY 1"));
    assertThat(chart("pay-rate"))
        .map(step -> step.replaceFirst("6 Apr (\\S+) \\S+", "30 Mar $1"))
        .isEqualTo(before.steps(RATE, "o"));
    BROWSER.inspect("compared");
  }

  @Test
  void aChangeIsTracedToTheValueThatMadeIt() {
    BROWSER.open(dashboard.address(), "day=2026-04-06");
    var day = new ExpectedFigures(shop, "2026-04-06", "2026-04-07", "1 DAY", "true", "true");
    var before = day.between("2026-03-30", "2026-03-31");
    String indigo = "SELECT " + RATE + " FROM a WHERE provider = 'indigo'";

    BROWSER.see(
        "#success-rate .verdict",
        "Down",
        "Most of it is provider indigo, which went from %s to %s."
            .formatted(before.rows(indigo).get(0), day.rows(indigo).get(0)));
    BROWSER.inspect("provider-down");
    assertDrivers("success-rate-drivers", day, before, "provider", "a");
    assertDrivers("pay-rate-drivers", day, before, "region", "o");
  }

  private static void assertDrivers(
      String card, ExpectedFigures day, ExpectedFigures before, String dimension, String records) {
    BROWSER.open(dashboard.address(), "day=2026-04-06&rows." + card + "=1000");
    String rows = "#" + card + " tbody tr";
    String by = "SELECT '%1$s ' || %1$s, %%s FROM %2$s GROUP BY 1".formatted(dimension, records);
    assertThat(figures(rows, "[data-figure]:not([data-figure$=_before], [data-figure=effect])"))
        .containsAll(day.rows(by.formatted("count(*), " + RATE)));
    assertThat(figures(rows, "[data-figure=value], [data-figure$=_before]"))
        .containsAll(before.rows(by.formatted(RATE)));
    List<String> effects = figures(rows, "[data-figure=value], [data-figure=effect]");
    String rate = "SELECT 100 * avg(ok::INT) FROM " + records;
    double change =
        Double.parseDouble(day.rows(rate).get(0)) - Double.parseDouble(before.rows(rate).get(0));
    assertThat(pointsOf(effects.stream().limit(1))).isCloseTo(change, within(0.051));
    assertThat(pointsOf(effects.stream().filter(row -> row.startsWith(dimension))))
        .isCloseTo(change, within(0.05 * effects.size()));
  }

  private static double pointsOf(Stream<String> rows) {
    return rows.mapToDouble(
            row -> Double.parseDouble(row.replaceFirst(".* ", "").replace('−', '-')))
        .sum();
  }

  @Test
  void aUsersOrdersLeadToTheTimelineOfExplain() {
    BROWSER.open(dashboard.address(), "from=2026-04-04&to=2026-04-07");
    var day = new ExpectedFigures(shop, "2026-04-04", "2026-04-07", "1 DAY", "true", "true");
    String own = " FROM o WHERE user_id = '" + AdelaideShop.FORMULA_USER + "'";

    BROWSER.follow("#unpaid-users", AdelaideShop.FORMULA_USER);

    assertThat(table("user-orders"))
        .isEqualTo(
            day.rows(
                """
                SELECT order_id, strftime(time, '%1$s'), outcome, coalesce(strftime(pay_time, '%1$s'), '–'),
                  amount::DECIMAL(18, 2)::VARCHAR, currency %2$s ORDER BY time DESC"""
                    .formatted("%-d %b %Y %H:%M:%S", own)));
    BROWSER.inspect("user");

    String order =
        day.rows(
                "SELECT min(order_id)"
                    + own
                    + " AND NOT ok AND order_id IN (SELECT order_id FROM a)")
            .get(0);
    BROWSER.follow("#user-orders", order);

    BROWSER.see("#order", "Not paid in time");
    assertThat(shop.ok("explain", order).out()).contains(BROWSER.texts("#order .facts dd"));
    assertThat(BROWSER.texts("#order [data-figure=event]"))
        .filteredOn(event -> event.matches("Payment|Failed attempt"))
        .isNotEmpty()
        .hasSameSizeAs(day.rows("SELECT 1 FROM tried WHERE order_id = '" + order + "'"));
    BROWSER.inspect("order");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "day=2026-04-05",
        "day=2026-04-06&compare=week&orders.region=r2&payments.provider=O'Pay&sort.failures=failed",
        "range=all&user=u7",
        "range=all&tab=pipeline"
      })
  void eachCardsSqlGivesItsCsvFile(String view) throws IOException {
    BROWSER.open(dashboard.address(), view);
    List<List<String>> cards =
        BROWSER.run(
            """
            return [...document.querySelectorAll('.card')].map(card =>
              [card.querySelector('pre').textContent, card.querySelector('a[download]').href])""");

    assertThat(cards).isNotEmpty();
    for (List<String> card : cards) {
      try (InputStream file = URI.create(card.get(1)).toURL().openStream()) {
        assertThat(new String(file.readAllBytes(), UTF_8))
            .isEqualTo('\uFEFF' + shop.ok("query", card.get(0), "--format", "csv").out())
            .doesNotContain("\n" + AdelaideShop.FORMULA_USER);
      }
    }
  }
}
