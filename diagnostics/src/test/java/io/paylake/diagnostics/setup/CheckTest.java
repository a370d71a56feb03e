package io.paylake.diagnostics.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.shop.TestInputs;
import io.paylake.shop.TestKafka;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  private static final String ORDER =
      "{\"order_id\":\"007\",\"amount\":7.9,\"order_time\":1772445600}";
  private static final String PAYMENT = "{\"order_id\":\"007\",\"pay_time\":1772445660}";

  @TempDir Path folder;

  @Test
  void showsRecordsAndRejectsAndCreatesNothing() {
    Outcome result =
        passing(
            TestInputs.onFiles(folder)
                .sendText(Input.ORDERS, 0, ORDER, ORDER.replace("7.9", "\"\\u001b[2J\""))
                .sendText(Input.PAYMENTS, 0, PAYMENT));

    assertThat(result.out())
        .containsPattern("007 +7.90 +2026-03-02T10:00:00Z")
        .containsPattern("1 rejected as bad-amount, first at .*jsonl:2")
        .contains("ready to run, with warnings")
        .doesNotContain("\u001b");
    assertThat(folder.resolve("warehouse")).doesNotExist();
  }

  @Test
  void reportsEveryFaultAtOnce() {
    Outcome result =
        check(
            TestInputs.onFiles(folder)
                .set("orders.fields", "{amount: amuont}")
                .set("flink", "{execution.checkpointing.unaligned.enabled: true}")
                .sendText(Input.ORDERS, 0, ORDER)
                .sendText(Input.PAYMENTS, 0, "not json"));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .contains("Did you mean \"amount\"?", "payments: more rows are rejected", "unaligned");
  }

  @Test
  void noticesAFilterThatKeepsNothingAndIdsThatNeverMeet() {
    var inputs =
        TestInputs.onFiles(folder)
            .sendText(Input.ORDERS, 0, ORDER)
            .sendText(Input.PAYMENTS, 0, PAYMENT.replace("007", "7"));
    assertThat(passing(inputs).err()).contains("No sampled payment names a sampled order");

    Outcome filtered = check(inputs.set("payments.where", "{status: OK}"));
    assertThat(filtered.status()).isEqualTo(1);
    assertThat(filtered.err()).contains("every sampled row is filtered");
  }

  @Test
  void namesTheOffsetOfALocalEpochAndTheSettingThatRemovesIt() {
    long shanghaiClock = System.currentTimeMillis() + 8 * Times.HOUR;
    var inputs =
        TestInputs.onKafka(folder, TestKafka.shared(), 2)
            .set("time-zone", "Asia/Shanghai")
            .set("orders.format", "debezium-json")
            .sendText(
                Input.ORDERS,
                1,
                "{\"op\":\"c\",\"after\":{\"order_id\":1,\"order_time\":" + shanghaiClock + "}}");

    Outcome without = check(inputs);
    assertThat(without.status()).isEqualTo(1);
    assertThat(without.err())
        .contains("8h after", "orders.epoch-is-local: true", "payments has no rows yet");
    assertThat(passing(inputs.set("orders.epoch-is-local", "true")).err()).doesNotContain("8h");
    assertThat(check(inputs.set("orders.fields", "{user: buyer}")).err())
        .contains("has: order_id, order_time");
  }

  @Test
  void failsWhileFailedPaymentsCountUntilAWhereLeavesThemOut() {
    var inputs =
        TestInputs.onFiles(folder)
            .sendText(Input.ORDERS, 0, ORDER)
            .sendText(
                Input.PAYMENTS,
                0,
                PAYMENT.replace("}", ",\"status\":\"declined\"}"),
                PAYMENT.replace("}", ",\"status\":\"captured\"}"));

    Outcome counted = check(inputs);
    assertThat(counted.status()).isEqualTo(1);
    assertThat(counted.err())
        .contains("status is one of declined, captured", "where, as in {status: [captured]}.");
    assertThat(passing(inputs.set("payments.where", "{status: captured}")).err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"18:0, 8h after, Asia/Shanghai", "05:0, 5h before, America/New_York"})
  void inputsWhoseZonesAreHoursApartAreNotReady(String clock, String gap, String zone) {
    var inputs = TestInputs.onFiles(folder);
    for (int id = 0; id < 6; id++) {
      String paid = "{\"order_id\":\"%d\",\"pay_time\":\"2026-03-02 %s%d\"}";
      inputs
          .sendText(Input.ORDERS, 0, ORDER.replace("007", "" + id))
          .sendText(Input.PAYMENTS, 0, paid.formatted(id, clock, id));
    }

    Outcome result = check(inputs);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).doesNotContain("ready");
    assertThat(result.err()).contains(gap, "payments.time-zone (now UTC)");
    assertThat(passing(inputs.set("payments.time-zone", zone)).err()).isEmpty();
  }

  private record Outcome(int status, String out, String err) {}

  private static Outcome check(TestInputs<?> inputs) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        new Check(inputs.config(), 10_000, 5, new PrintWriter(out), new PrintWriter(err)).run();
    return new Outcome(status, out.toString(), err.toString());
  }

  private static Outcome passing(TestInputs<?> inputs) {
    Outcome outcome = check(inputs);
    assertThat(outcome.status()).as("%s", outcome).isZero();
    return outcome;
  }
}
