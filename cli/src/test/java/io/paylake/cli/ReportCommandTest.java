package io.paylake.cli;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.money;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.AttemptTally;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.common.config.Config;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.table.PaymentRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One warehouse, in which each day shows one case. */
class ReportCommandTest {
  private static final String FAILED_WHEN = ", failed-when: {status: [FAILED]}";
  private static final String FORMULA = "=HYPERLINK(\"x\",\"y\")";
  private static final long WEEK = 7 * Times.DAY;
  private static Shop shop;

  @BeforeAll
  static void fill(@TempDir Path folder) throws IOException {
    shop =
        new Shop(
            folder,
            "[region]",
            "payments: {files: payments.csv, dimensions: [provider]" + FAILED_WHEN + "}");
    long now = at("10:00");
    store(
        List.of(
            order("a", now),
            order("b", now),
            order("c", now),
            cancelled("d", now),
            order("e", now)),
        failed("a", now, "amber", "declined"),
        paid("a", now + 1, "indigo"),
        failed("b", now, "amber", "declined"),
        failed("b", now + 1, FORMULA, FORMULA),
        paid("c", now, "amber"));
    long before = now - WEEK;
    store(
        List.of(order("f", before), order("g", before), order("evening", before + 9 * Times.HOUR)),
        failed("f", before, "indigo", "declined"),
        paid("f", before + 1, "amber"),
        paid("g", before, "amber"));
    storeAsAnEarlierVersion(now - Times.DAY);
    long mixed = now - 2 * Times.DAY;
    store(List.of(order("blind", mixed)), paid("blind", mixed, "amber"));
    long later = mixed + Times.HOUR;
    store(
        List.of(order("h", later)),
        failed("h", later, "amber", null),
        paid("h", later + 1, "amber"));
    GuardedCommit commit = shop.warehouse().corrections().newCommit();
    MappingHistory.of(shop.warehouse())
        .loaded(
            Config.parse(withoutFailedWhen(), Path.of(shop.config().file()), Map.of())
                .firstBlock(Input.PAYMENTS),
            mixed,
            later,
            commit);
    commit.commit();
    shop.progress();
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  @Test
  void saysWhyOrdersWentUnpaidBesideAsMuchOfTheWeekBefore() {
    assertThat(report())
        .containsSubsequence(
            "Attempts 5",
            "Succeeded 2 (40.00%)",
            "A week before 2026-02-23 until 10:01: 2 orders, 100.00% paid, 66.67% of attempts succeeded",
            "paid 2 40.00% 100.00%",
            "cancelled 1 20.00% 0.00%",
            "payment-failed 1 20.00% 0.00%",
            "not-attempted 1 20.00% 0.00%",
            "amber 3 2 33.33% 100.00%",
            FORMULA + " 1 1 0.00% -",
            "indigo 1 0 100.00% 0.00%",
            "declined 2 66.67%")
        .last()
        .isEqualTo(FORMULA + " 1 33.33%");
  }

  @Test
  void byTakesADimensionOfEitherInput() {
    assertThat(report("--by=provider")).contains("amber 3 2 33.33% 100.00% EUR 10.00");
    assertThat(report("--by=region")).anyMatch(line -> line.startsWith("(none) 5 40.00%"));
    assertThat(Cli.on(shop, "report", "--by=provder").err()).contains("Did you mean \"provider\"?");
  }

  @Test
  void csvKeepsFormulasAsTextAndJsonKeepsThemAsTheyAre() throws IOException {
    assertThat(report("--format=csv"))
        .contains(
            "2026-03-02,day,,,,5,2,0.4,2,,,2,3,0.4,,,",
            "2026-03-02,failure,,\"'=HYPERLINK(\"\"x\"\",\"\"y\"\")\",,,,,,,,,1,,,,");

    JsonNode rows = new ObjectMapper().readTree(Cli.on(shop, "report", "--format=json").out());
    assertThat(rows)
        .filteredOn(row -> row.get("section").asText().equals("attempts-by"))
        .map(row -> row.get("value").asText() + " " + row.get("failed").longValue())
        .containsExactly("amber 2", FORMULA + " 1", "indigo 0");
    assertThat(Cli.on(shop, "report", "--format=json", "--day=2026-01-01").out())
        .startsWith("[")
        .contains("No orders on");
  }

  @Test
  void withoutFailedWhenThereIsNoSuccessRate() throws IOException {
    Path file =
        Files.writeString(
            Path.of(shop.config().file()).resolveSibling("blind.yaml"), withoutFailedWhen());

    assertThat(Cli.ok("report", "-c", file, "--by=provider").out())
        .contains("payments has no failed-when")
        .containsPattern("indigo +1 +EUR +10.00")
        .doesNotContain("Succeeded", "of attempts", "failed  success rate");
    JsonNode rows =
        new ObjectMapper()
            .readTree(Cli.ok("report", "-c", file, "--by=provider", "--format=json").out());
    assertThat(rows.findValues("success_rate")).isNotEmpty().allMatch(JsonNode::isNull);
  }

  @Test
  void anEarlierVersionsDayHasUnknownOutcomesAndNoAttempts() {
    assertThat(String.join("\n", report("--day=2026-03-01")))
        .contains("paid 1 50.00%", "unknown 1 50.00%", "lack 1 of the day's payments")
        .doesNotContain("not-attempted", "Succeeded");
  }

  @Test
  void hoursStoredBeforeFailedWhenWasSetDoNotRaiseTheSuccessRate() {
    assertThat(report("--day=2026-02-28"))
        .contains("Succeeded 1 (50.00%)")
        .anyMatch(line -> line.contains("stored without the present failed-when"));
  }

  private static List<String> report(Object... options) {
    Cli.Result result = Cli.on(shop, "report", options);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out().lines().map(line -> line.replaceAll(" +", " ").strip()).toList();
  }

  private static String withoutFailedWhen() throws IOException {
    return Files.readString(Path.of(shop.config().file())).replace(FAILED_WHEN, "");
  }

  private static void store(List<Order> orders, Payment... attempts) {
    Warehouse tables = shop.warehouse();
    List<Verdict> verdicts = judge(orders, attempts);
    var tally = new AttemptTally();
    Stream.of(attempts).forEach(tally::add);
    shop.append(tables.orders(), verdicts)
        .append(tables.metrics(), metricsOf(verdicts))
        .append(tables.payments(), rows(false, attempts))
        .append(tables.failedPayments(), rows(true, attempts))
        .append(tables.attemptMetrics(), tally.take());
  }

  private static void storeAsAnEarlierVersion(long time) {
    Payment payment = paid("old", time, "amber");
    MinuteMetrics row =
        metricsOf(judge(List.of(order("old", time), order("unpaid", time)), payment)).get(0);
    var old =
        new MinuteMetrics(
            row.group(),
            row.orders(),
            row.paidOrders(),
            row.amount(),
            row.paidAmount(),
            row.payingUsers(),
            0,
            List.of(),
            row.timeToPayHistogram());
    shop.append(shop.warehouse().metrics(), List.of(old))
        .append(shop.warehouse().payments(), rows(false, payment));
  }

  private static List<Verdict> judge(List<Order> orders, Payment... attempts) {
    return orders.stream()
        .map(
            order ->
                Rules.DEFAULT.judge(
                    order,
                    Stream.of(attempts)
                        .filter(each -> each.orderId().equals(order.orderId()))
                        .toList()))
        .toList();
  }

  private static List<MinuteMetrics> metricsOf(List<Verdict> verdicts) {
    var tally = new Tally(Rules.DEFAULT);
    verdicts.forEach(tally::add);
    return tally.finish();
  }

  private static List<PaymentRow> rows(boolean failed, Payment... attempts) {
    return Stream.of(attempts)
        .filter(each -> each.failed() == failed)
        .map(each -> new PaymentRow(each, null))
        .toList();
  }

  private static Order cancelled(String id, long time) {
    return (Order) order(id, time).asCancelled().withVersion(Version.at(Version.Kind.UPDATE, time));
  }

  private static Payment paid(String order, long time, String provider) {
    return new Payment(
        order, "p" + time, money(10), "EUR", Dimensions.of(provider), time, Version.EVENT);
  }

  private static Payment failed(String order, long time, String provider, String code) {
    return paid(order, time, provider).asFailed(code);
  }
}
