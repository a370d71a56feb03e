package io.paylake.diagnostics.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Printed;
import io.paylake.common.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mappings that decode every row, and would give wrong figures. */
class JoinCheckTest {
  private static final String HEAD =
      "payment_id,event_id,order_id,ref,amount,cents,scale,minus,kind,status,pay_time,other_currency\n";
  private static final String ROW =
      "p<attempt>,e<row>%1$s,<order>,<order>-<attempt>,<amount>,<cents>,0.02,-<amount>,%2$s,%3$s,<time>,USD";

  @TempDir Path folder;

  @BeforeEach
  void write() throws IOException {
    var shop = new SmallShop(folder);
    Path orders =
        shop.orders(
            "o.csv",
            SmallShop.ORDERS.replace("\n", ",status,channel\n"),
            SmallShop.ORDER + ",done,web");
    Files.writeString(
        orders,
        Files.readString(orders).replaceAll("(?m)^(100[457],.*)done", "$1expired")
            + "t1,u,1,EUR,2026-03-18T10:00:00Z,done,test\n");
    shop.payments(
        "p.csv",
        HEAD,
        ROW.formatted("a", "sale", "paid") + "\n" + ROW.formatted("b", "sale", "paid"),
        ROW.formatted("", "sale", "failed"),
        ROW.formatted("", "refund", "paid").replace("p<", "r<"));
  }

  private String check(String orders, String payments, int status) {
    String yaml =
        "{orders: {files: o.csv, %s}, payments: {files: p.csv, %s}, warehouse: {path: w}}"
            .formatted(orders, payments);
    return Printed.by(
        out ->
            assertThat(
                    new Check(
                            Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of()),
                            10_000,
                            0,
                            out,
                            out)
                        .run())
                .isEqualTo(status));
  }

  @Test
  void theRightMappingPrintsItsFigures() {
    assertThat(check("where: {channel: web}", "where: {status: paid, kind: sale}", 0))
        .contains(SmallShop.RIGHT)
        .doesNotContain("warning");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      amount: cents                                                    | set payments.minor-units: 2
      amount: scale                                                    | Is payments.fields.amount the amount that was paid?
      amount: minus                                                    | negative amounts
      id: event_id                                                     | paid twice over
      currency: other_currency                                         | USD is beside EUR
      order: ref                                                       | No payment names an order
      order: {expression: "order_id == '1001' ? order_id : ref"}       | 4 of the 5 sampled payments from the orders' time name no order
      time: {expression: "timestamp(pay_time) + duration('20m')"}      | Hardly any
      """)
  void implausibleFiguresFail(String field, String message) {
    assertThat(check("", "where: {status: paid, kind: sale}, fields: {" + field + "}", 1))
        .contains(message);
  }

  @Test
  void failedAttemptsAreCountedApartFromPayments() {
    assertThat(
            check("where: {channel: web}", "where: {kind: sale}, failed-when: {status: failed}", 0))
        .contains(SmallShop.RIGHT)
        .contains("12 usable, 1 filtered", "2 of 7 attempts failed")
        .doesNotContain("warning");
  }

  @Test
  void aFailedWhenThatTakesInOtherRowsIsFound() {
    assertThat(check("", "failed-when: {status: [failed, paid]}", 1))
        .contains(
            "every sampled attempt has failed",
            "whose status is paid for failed attempts",
            "whose kind is refund count as failed attempts");
  }

  @Test
  void aFieldOfFailuresThatNoRowHasIsNamed() throws IOException {
    new SmallShop(folder)
        .payments(
            "p.csv",
            "",
            "{'order_id':<order>,'pay_time':'<time>','state':'ok'}",
            "{'order_id':<order>,'state':'wait','error':{'code':5}}",
            "");
    String settings =
        "format: json, where: {state: ok}, failed-when: {%s: failed}, fields: {failure: %s}";

    assertThat(check("", settings.formatted("stat", "error.kode"), 0))
        .contains("payments.failed-when names \"stat\"", "Did you mean \"error.code\"");
    assertThat(check("", settings.formatted("state", "error.code"), 0)).doesNotContain("warning");
  }

  @Test
  void failuresAndRefundsMustNotCount() {
    assertThat(check("", "where: {kind: sale}", 1)).contains("status is one of paid, failed");
    assertThat(check("", "where: {status: paid}", 1)).contains("whose kind is refund");
  }

  @ParameterizedTest
  @ValueSource(strings = {"status: done", "expression: \"status != 'expired'\""})
  void aConditionThatDropsTheUnpaidOrdersFails(String condition) {
    assertThat(check("where: {" + condition + "}", "where: {status: paid, kind: sale}", 1))
        .contains("orders.where drops unpaid orders", "leaves out 3 sampled orders");
  }

  @Test
  void leavingOutARefundedPaymentIsWarnedOf() throws IOException {
    Path payments = folder.resolve("p.csv");
    Files.writeString(
        payments, Files.readString(payments).replace("-10.99,sale,paid", "-10.99,sale,refunded"));

    assertThat(check("", "where: {status: paid, kind: sale}", 0))
        .contains("whose status is refunded");
  }

  @Test
  void aPathThatNoRowHasIsNamed() throws IOException {
    new SmallShop(folder)
        .payments(
            "p.csv",
            "",
            "{'op':'c','source':{'table':'p'},'after':{'order_id':<order>,'pay_time':'<time>','data':{'state':'ok'}}}",
            "",
            "");

    assertThat(check("", "format: debezium-json, where: {data.status: ok}", 2))
        .contains("names \"data.status\"", "Did you mean \"data.state\"");
    assertThat(check("", "format: debezium-json, where: {$envelope.table: p}", 2))
        .contains("names \"$envelope.table\"", "$envelope.source.table");
  }
}
