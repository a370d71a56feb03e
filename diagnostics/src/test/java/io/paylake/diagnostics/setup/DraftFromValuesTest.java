package io.paylake.diagnostics.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Printed;
import io.paylake.common.config.Config;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each draft must give the small shop's true figures, or be refused. */
class DraftFromValuesTest {
  private static final String PLAIN = "payment_id,order_id,amount,status,pay_time\n";

  @TempDir Path folder;
  private SmallShop shop;

  @BeforeEach
  void open() {
    shop = new SmallShop(folder);
  }

  private ConfigDraft draft(Path orders, Path payments) {
    return ConfigDraft.of(
        new InitOptions(
            folder.resolve("paylake.yaml"), null, Map.of(), null, List.of(), null, null, Map.of()),
        orders.toString(),
        payments.toString());
  }

  private String right(Path orders, Path payments) {
    ConfigDraft draft = draft(orders, payments);
    assertThat(draft.isUsable()).as("%s%s", draft.yaml(), draft.advice()).isTrue();
    Config config = Config.parse(draft.yaml(), folder.resolve("paylake.yaml"), Map.of());
    assertThat(Printed.by(out -> new Check(config, 10_000, 0, out, out).run()))
        .as(draft.yaml())
        .contains(SmallShop.RIGHT)
        .contains("is ready to run.");
    return draft.yaml();
  }

  private Path plain(String order) throws IOException {
    return shop.payments(
        "p.csv",
        PLAIN,
        "p<attempt>," + order + ",<amount>,paid,<time>",
        "p<attempt>," + order + ",<amount>,failed,<time>",
        "");
  }

  @Test
  void theKeyIsThePairWhoseRowsAgreeAndNotTwoCounters() throws IOException {
    Path orders =
        shop.orders("o.csv", "id,code,total,created_at\n", "<n>,K<order>,<amount>,<time>");
    Path payments =
        shop.payments(
            "p.csv", "id,memo,amount,paid_at\n", "<attempt>,K<order>,<amount>,<time>", "", "");

    assertThat(right(orders, payments)).contains("id: code", "order: memo");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<order>-<attempt>",
        "<order>.0",
        "ORD<order>",
        "shop_<order>_<row>",
        "#<order>",
        "000<order>",
        "<order>77<attempt>"
      })
  void idsThatDifferByAnAffixAreMended(String spelling) throws IOException {
    assertThat(right(shop.orders(), plain(spelling))).contains("order: {expression:");
  }

  @Test
  void theOrdersOwnIdsAreMendedWhereThoseHaveTheFraction() throws IOException {
    assertThat(
            right(
                shop.orders("o.csv", SmallShop.ORDERS, SmallShop.ORDER.replaceFirst(",", ".0,")),
                plain("<order>")))
        .contains("id: {expression:");
  }

  @Test
  void withNoValuesInCommonTheKeyIsLeftEmpty() throws IOException {
    ConfigDraft draft = draft(shop.orders(), plain("x<row>y<attempt>"));

    assertThat(draft.isUsable()).isFalse();
    assertThat(draft.yaml()).contains("order:  # Required");
    assertThat(draft.advice().toString())
        .contains("payments.fields.order is left empty", "payment_id, order_id");
  }

  @Test
  void webhooksGiveOnePaymentForTwoEventsInCentsAtTheTimeOfSuccess() throws IOException {
    String event =
        "{'id':'evt%1$s<row>','type':'%s','created':'<time>','data':{'id':'%s<attempt>','amount':<cents>,'quantity':1,'currency':'eur','created':'<created>','meta':{'cart':'<order>'}}}";
    Path payments =
        shop.payments(
            "p.jsonl",
            "",
            event.formatted("charge.succeeded", "ch")
                + "\n"
                + event.formatted("payment.succeeded", "pi"),
            event.formatted("charge.failed", "ch"),
            event.formatted("refund.succeeded", "re"));

    assertThat(right(shop.orders(), payments))
        .contains("id: data.id", "time: created", "minor-units: by-currency");
  }

  @Test
  void aPaymentsIdIsTheOneThatItsEventsShare() throws IOException {
    String row = "e<row>%1$s,t<attempt>,<order>,<amount>,%s,<time>";
    Path payments =
        shop.payments(
            "p.csv",
            "payment_id,txn_ref,order_id,amount,status,time\n",
            row.formatted("captured")
                + "\n"
                + row.formatted("captured").replace("e<row>", "again<row>"),
            row.formatted("declined"),
            "");

    assertThat(right(shop.orders(), payments)).contains("id: txn_ref");
  }

  @Test
  void aRefundedPaymentWasPaidAndARefundIsNoPayment() throws IOException {
    Path states = plain("<order>");
    Files.writeString(
        states,
        Files.readString(states)
            .replace("60.99,paid", "60.99,refunded")
            .replace("80.99,paid", "80.99,settled"));
    assertThat(right(shop.orders(), states)).contains("[paid, settled, refunded]");

    assertThat(
            right(
                shop.orders(),
                shop.payments(
                    "p.csv",
                    PLAIN,
                    "p<attempt>,<order>,<amount>,paid,<time>",
                    "",
                    "r<attempt>,<order>,<amount>,refunded,<time>")))
        .contains("{status: [paid]}");
    assertThat(
            right(
                shop.orders(),
                shop.payments(
                    "p.csv",
                    PLAIN,
                    "p<attempt>,<order>,<amount>,paid,<time>",
                    "",
                    "r<attempt>,<order>,-<amount>,paid,<time>")))
        .contains("startsWith('-')");
  }

  @Test
  void aStatementsDateAndTimeAreJoinedAndItsRefundsLeftOut() throws IOException {
    String row = "<date>,<clock>,UTC,%s,%s,<amount>,0.30,T<row>,<order>";
    Path payments =
        shop.payments(
            "p.csv",
            "Date,Time,Time Zone,Type,Status,Gross,Fee,Transaction ID,Invoice Number\n",
            row.formatted("Web Payment", "Completed"),
            row.formatted("Web Payment", "Denied"),
            row.formatted("Payment Refund", "Completed"));

    assertThat(right(shop.orders(), payments))
        .contains("Date + ' ' + Time + ' ' + row['Time Zone']");
  }

  @Test
  void aLogOfARowsStatesIsTimedByItsUpdate() throws IOException {
    String row =
        "{'data':{'id':<attempt>,'order_id':<order>,'amount':<amount>,'status':'%s','created_at':'<created>','updated_at':'%s'},'meta':{'type':'row','order':'x'}}";
    String pending = row.formatted("PENDING", "<created>") + "\n";
    Path payments =
        shop.payments(
            "p.jsonl",
            "{\"meta\":{\"type\":\"control\"}}\n",
            pending + row.formatted("SUCCESS", "<time>"),
            pending + row.formatted("FAILED", "<time>"),
            row.formatted("REFUNDED", "<time>"));

    assertThat(right(shop.orders(), payments))
        .contains("time: data.updated_at")
        .doesNotContain("created:");
  }

  @Test
  void aListHoldsTheRecordsOnlyIfItsItemsLookMoreLikeThem() throws IOException {
    Path orders =
        shop.orders(
            "o.jsonl",
            "",
            "{'id':<order>,'total':<amount>,'created_at':'<time>','items':[{'id':1,'price':2}]}");
    String message =
        "{'live':true,'items':[{'ref':'<order>','psp_id':'p<attempt>','amount':{'value':<cents>,'currency':'EUR'},'date':'<time>','success':%s}]}";

    assertThat(
            right(
                orders,
                shop.payments(
                    "p.jsonl", "", message.formatted(true), message.formatted(false), "")))
        .containsOnlyOnce("records: items");
  }

  @Test
  void aWorkbooksSheetsAreToldApartByTheirNames() throws IOException {
    Path file = folder.resolve("shop.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        var workbook = new Workbook(out, "test", null)) {
      workbook.newWorksheet("About").value(0, 0, "A shop");
      for (var entry : Map.of("Orders", shop.orders(), "Payments", plain("<order>")).entrySet()) {
        Worksheet sheet = workbook.newWorksheet(entry.getKey());
        List<String> lines = Files.readAllLines(entry.getValue());
        for (int row = 0; row < lines.size(); row++) {
          String[] cells = lines.get(row).split(",", -1);
          for (int column = 0; column < cells.length; column++) {
            sheet.value(row, column, cells[column]);
          }
        }
      }
    }

    assertThat(right(file, file)).contains("sheet: Orders", "sheet: Payments");
  }

  @Test
  void anOffsetIsAZoneAndAZoneThatIsOffFailsTheDraft() throws IOException {
    Path orders =
        shop.orders(
            "o.csv", SmallShop.ORDERS, SmallShop.ORDER.replace("<time>", "<date> <clock>+08:00"));

    ConfigDraft draft = draft(orders, plain("<order>"));

    assertThat(draft.isUsable()).isFalse();
    assertThat(draft.advice().toString())
        .contains("looks like a time zone")
        .doesNotContain("names no zone");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    situacao         | aprovado,  | recusado,
    failure_code     | ,          | card_declined,
    status,card_state | paid,      | failed,ok
    is_refund        | 0,         |
    """)
  void failuresAndRefundsAreKnownByTheirValuesOrByAFieldOfTheirOwn(
      String columns, String ok, String failed) throws IOException {
    String row = "p<row>,<order>,<amount>,<time>,";
    Path payments =
        shop.payments(
            "p.csv",
            "id,order_id,amount,created," + columns + "\n",
            row + ok,
            failed == null ? "" : row + failed,
            failed == null ? row + "1" : "");

    right(shop.orders(), payments);
  }

  @ParameterizedTest
  @CsvSource({"code, 00, 51", "status, paid, mulling"})
  void aValueThatMayOrMayNotMeanPaidIsLeftToTheUser(String column, String ok, String other)
      throws IOException {
    String row = "p<row>,<order>,<amount>,<time>,";
    Path payments =
        shop.payments(
            "p.csv", "id,order_id,amount,created," + column + "\n", row + ok, row + other, "");
    Files.writeString(
        payments, "p9,1007,70.99,2026-03-18T10:58:00Z," + other + "\n", StandardOpenOption.APPEND);

    ConfigDraft draft = draft(shop.orders(), payments);

    assertThat(draft.isComplete()).isFalse();
    assertThat(draft.yaml()).contains("where: {" + column + ": []}");
  }

  @Test
  void equalWholeAmountsLeaveTheirUnitToTheUser() throws IOException {
    Path orders =
        shop.orders("o.csv", SmallShop.ORDERS, SmallShop.ORDER.replace("<amount>", "<cents>"));

    ConfigDraft draft =
        draft(orders, shop.payments("p.csv", PLAIN, "p<row>,<order>,<cents>,paid,<time>", "", ""));

    assertThat(draft.isComplete()).isFalse();
    assertThat(draft.advice().toString())
        .contains("orders.minor-units is left empty", "payments.minor-units");
  }

  @Test
  void anExportsTimeOfUpdateIsEstimatedOnlyWhereARefundHasMovedIt() throws IOException {
    String row = "p<attempt>,<order>,<amount>,<created>,<time>,";
    Path payments =
        shop.payments(
            "p.csv",
            "id,order_id,amount,created_at,updated_at,status\n",
            row + "paid",
            row + "failed",
            row + "refunded");
    Files.writeString(payments, Files.readString(payments).replaceFirst("p6,.*paid\n", ""));

    assertThat(right(shop.orders(), payments))
        .contains("time: updated_at", "status in ['refunded'] ? created_at : null");
  }
}
