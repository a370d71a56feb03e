package io.paylake.diagnostics.setup;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Printed;
import io.paylake.common.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A draft must find the small shop's two failed attempts and no more, and leave its other figures
 * true.
 */
class SetbackDraftTest {
  private static final String TWO_FAILED = "2 of 7 attempts failed: the success rate is 71.4%";
  private static final String HEAD = "id,order_id,amount,created,";
  private static final String ROW = "p<row>,<order>,<amount>,<time>,";

  @TempDir Path folder;
  private SmallShop shop;
  private ConfigDraft draft;
  private Config config;

  @BeforeEach
  void open() {
    shop = new SmallShop(folder);
  }

  /** Returns the draft, and what check says of it. */
  private String drafted(Path orders, Path payments) {
    Path file = folder.resolve("paylake.yaml");
    draft =
        ConfigDraft.of(
            new InitOptions(file, null, Map.of(), null, List.of(), null, null, Map.of()),
            orders.toString(),
            payments.toString());
    assertThat(draft.isUsable()).as("%s%s", draft.yaml(), draft.advice()).isTrue();
    config = Config.parse(draft.yaml(), file, Map.of());
    String text = draft.yaml() + Printed.by(out -> new Check(config, 10_000, 0, out, out).run());
    assertThat(text)
        .contains(SmallShop.RIGHT)
        .contains("is ready to run")
        .doesNotContain("rejected as");
    return text;
  }

  private String drafted(Path payments) throws IOException {
    return drafted(shop.orders(), payments);
  }

  private static Path with(Path file, String... rows) throws IOException {
    return Files.writeString(file, String.join("\n", rows) + "\n", APPEND);
  }

  @Test
  void theFailedStatusesTheCodeAndTheProviderAreDrafted() throws IOException {
    Path payments =
        shop.payments(
            "p.csv",
            HEAD + "status,error_message,error_code,gateway,payment_method\n",
            ROW + "paid,,,acme,card",
            ROW + "declined,No funds,51,acme,card",
            "");

    assertThat(drafted(payments))
        .contains(
            "failed-when: {status: [declined]}",
            "failure: error_code",
            "\n  dimensions: {provider: gateway, method: payment_method}",
            TWO_FAILED,
            "commonest failure codes: 51 (2)")
        .doesNotContain("warning");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    status               | paid       | failed        | 1007,5,@,pending
    status               | paid       | failed        | 1007,5,@,cancelled
    status               | paid       | failed        | 1007,5,@,failed_pending_retry
    status               | paid       | failed        | 1001,-5,@,failed
    status               | paid       | failed        | ,5,@,failed
    status,type          | paid,sale  | failed,sale   | 1001,5,@,failed,refund
    status,type          | paid,sale  | failed,sale   | 1001,5,@,failed,payout
    status,is_refund     | paid,      | failed,0      | 1001,5,@,failed,1
    status,livemode      | paid,true  | failed,true   | 1001,5,@,failed,false
    status,mode          | paid,      | failed,       | 1007,5,@,paid,test
    status,notify_status | paid,ok    | failed,ok     | 1007,5,@,pending,error
    success              | 1          | 0             |
    error_code,is_refund | ,0         | expired,0     | 1001,5,@,expired,1
    交易状态              | 支付成功    | 支付失败       | 1007,5,@,待支付
    """)
  void otherRowsAreNoFailedAttempts(String columns, String ok, String failed, String other)
      throws IOException {
    Path payments = shop.payments("p.csv", HEAD + columns + "\n", ROW + ok, ROW + failed, "");
    if (other != null) {
      with(payments, "x," + other.replace("@", "2026-03-18T10:58:00Z"));
    }

    assertThat(drafted(payments)).contains(TWO_FAILED);
  }

  @Test
  void aRowThatIsNotPaidHasNotFailed() throws IOException {
    assertThat(drafted(shop.payments("p.csv", HEAD + "paid\n", ROW + "true", ROW + "false", "")))
        .doesNotContain("failed-when");
  }

  @Test
  void ofSeveralEventsForOneFailureTheOneBesideTheSuccessCounts() throws IOException {
    String event =
        "{'id':'evt%1$s<row>','type':'%s','created':'<time>','data':{'id':'%s<attempt>','amount':<amount>,'order_id':'<order>','payment_method':'pm_1NqkR2eZvKYlo2C',%s}}";
    String error =
        "'status':'requires_payment_method','last_payment_error':{'address':{'postal_code':'1'},'code':'card_declined'}";
    Path payments =
        shop.payments(
            "p.jsonl",
            "",
            event.formatted("payment_intent.succeeded", "pi", "'status':'succeeded'"),
            String.join(
                "\n",
                event.formatted("charge.failed", "ch", error),
                event.formatted("payment_intent.payment_failed", "pi", error),
                event.formatted("invoice.payment_failed", "in", error)),
            event.formatted("refund.failed", "re", "'status':'failed'"));

    assertThat(drafted(payments))
        .contains(
            "failed-when: {type: [payment_intent.payment_failed]}", TWO_FAILED, "card_declined (2)")
        .doesNotContain("\n  dimensions");
  }

  @ParameterizedTest
  @CsvSource({"failed_at, '', time", "created_at, <created>, time", "updated_at, <time>, changed"})
  void aFailureWithNoTimeOfPaymentTakesAnother(String column, String ofPaid, String role)
      throws IOException {
    Path payments =
        shop.payments(
            "p.csv",
            "id,order_id,amount,status,paid_at," + column + "\n",
            "p<row>,<order>,<amount>,paid,<time>," + ofPaid,
            "p<row>,<order>,<amount>,failed,,<time>",
            "");

    assertThat(drafted(payments))
        .contains("status is one of: paid, failed", TWO_FAILED)
        .containsPattern("time: .*paid_at")
        .containsPattern(role + ": .*" + column)
        .doesNotContain("warning", role.equals("time") ? "changed:" : "created:");
  }

  @Test
  void aFailedRowThatMayHaveBeenTouchedSinceGetsItsTimeOfCreationToo() throws IOException {
    Path payments =
        shop.payments(
            "p.csv",
            "id,order_id,amount,status,paid_at,created_at,updated_at\n",
            "p<row>,<order>,<amount>,paid,<time>,<created>,<time>",
            "p<row>,<order>,<amount>,failed,,<created>,<time>",
            "");

    assertThat(drafted(payments)).contains("time: paid_at", "created: created_at", TWO_FAILED);
  }

  @Test
  void aChangeLogsSnapshotRowsAreDatedToo() throws IOException {
    String row =
        "{'op':'r','source':{'ts_ms':1773900000000},'after':{'id':<attempt>,'order_id':<order>,'amount':<amount>,'created_at':'<created>','status':'%s','paid_at':%s}}";

    assertThat(
            drafted(
                shop.payments(
                    "p.jsonl",
                    "",
                    row.formatted("PAID", "'<time>'"),
                    row.formatted("FAILED", "null"),
                    "")))
        .contains("debezium-json", TWO_FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "'<amount>,', Failed rows have no paid_at",
    "'lots,<time>', more of the sampled rows would be rejected"
  })
  void aConditionThatWouldRejectRowsIsOnlySuggested(String failed, String reason)
      throws IOException {
    Path payments =
        shop.payments(
            "p.csv",
            "id,order_id,status,amount,paid_at\n",
            "p<row>,<order>,paid,<amount>,<time>",
            "p<row>,<order>,failed," + failed,
            "");

    assertThat(drafted(payments))
        .contains("# failed-when: {status: [failed]}")
        .doesNotContain("attempts failed");
    assertThat(draft.advice().toString()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    status,updated_at   | cancel_requested,<time> | CANCELLED,@ | true
    status,cancelled_at | open,                   | canceled,@  | true
    cancelled_at        | ''                      | @           | true
    status              | open                    | cancelled   | false
    """)
  void aCancellationIsDraftedIfItCanBeDated(
      String columns, String open, String cancelled, boolean dated) throws IOException {
    Path orders =
        shop.orders(
            "o.csv",
            SmallShop.ORDERS.replace("\n", "," + columns + "\n"),
            SmallShop.ORDER + "," + open);
    Files.writeString(
        orders,
        Files.readString(orders)
            .replaceFirst(
                "(?m)^(1007,(?:[^,]*,){4}).*",
                "$1" + cancelled.replace("@", "2026-03-18T10:58:00Z")));

    String text = drafted(orders, shop.payments("p.csv", HEAD + "status\n", ROW + "paid", "", ""));

    assertThat(text).contains(dated ? "\n  cancelled-when: {" : "# cancelled-when: {");
    assertThat(DecodedSample.take(config, config.firstBlock(Input.ORDERS), 100).facts())
        .filteredOn(
            order -> config.rules().judge((Order) order, List.of()).outcome() == Outcome.CANCELLED)
        .map(order -> order.orderId())
        .isEqualTo(dated ? List.of("1007") : List.of());
  }
}
