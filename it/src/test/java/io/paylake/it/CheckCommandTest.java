package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.Times;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
  private static final String ORDER =
      "{\"order_id\":\"007\",\"amount\":7.9,\"order_time\":1772445600}";
  private static final String PAYMENT = "{\"order_id\":\"007\",\"pay_time\":1772445660}";

  @TempDir Path folder;

  @Test
  void showsRecordsAndRejectsAndCreatesNothing() {
    Cli.Result result =
        Pipeline.onFiles(folder)
            .sendText(Input.ORDERS, 0, ORDER, ORDER.replace("7.9", "\"\\u001b[2J\""))
            .sendText(Input.PAYMENTS, 0, PAYMENT)
            .ok("check");

    assertThat(result.out())
        .containsPattern("007 +7.90 +2026-03-02T10:00:00Z")
        .containsPattern("1 rejected as bad-amount, first at .*jsonl:2")
        .contains("ready to run, with warnings")
        .doesNotContain("\u001b");
    assertThat(folder.resolve("warehouse")).doesNotExist();
  }

  @Test
  void reportsEveryFaultAtOnce() {
    Cli.Result result =
        Pipeline.onFiles(folder)
            .set("orders.fields", "{amount: amuont}")
            .set("flink", "{execution.checkpointing.unaligned.enabled: true}")
            .sendText(Input.ORDERS, 0, ORDER)
            .sendText(Input.PAYMENTS, 0, "not json")
            .run("check");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .contains("Did you mean \"amount\"?", "payments: more rows are rejected", "unaligned");
  }

  @Test
  void noticesAFilterThatKeepsNothingAndIdsThatNeverMeet() {
    Pipeline pipeline =
        Pipeline.onFiles(folder)
            .sendText(Input.ORDERS, 0, ORDER)
            .sendText(Input.PAYMENTS, 0, PAYMENT.replace("007", "7"));
    assertThat(pipeline.ok("check").err()).contains("No sampled payment names a sampled order");

    Cli.Result filtered = pipeline.set("payments.where", "{status: OK}").run("check");
    assertThat(filtered.status()).isEqualTo(1);
    assertThat(filtered.err()).contains("every sampled row is filtered");
  }

  @Test
  void namesTheOffsetOfALocalEpochAndTheSettingThatRemovesIt() {
    long shanghaiClock = System.currentTimeMillis() + 8 * Times.HOUR;
    Pipeline pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 2)
            .set("time-zone", "Asia/Shanghai")
            .set("orders.format", "debezium-json")
            .sendText(
                Input.ORDERS,
                1,
                "{\"op\":\"c\",\"after\":{\"order_id\":1,\"order_time\":" + shanghaiClock + "}}");

    Cli.Result without = pipeline.run("check");
    assertThat(without.status()).isEqualTo(1);
    assertThat(without.err())
        .contains("8h after", "orders.epoch-is-local: true", "payments has no rows yet");
    assertThat(pipeline.set("orders.epoch-is-local", "true").ok("check").err())
        .doesNotContain("8h");
    assertThat(pipeline.set("orders.fields", "{user: buyer}").run("check").err())
        .contains("has: order_id, order_time");
  }

  @Test
  void warnsThatFailedPaymentsCountUntilAWhereLeavesThemOut() {
    Pipeline pipeline =
        Pipeline.onFiles(folder)
            .sendText(Input.ORDERS, 0, ORDER)
            .sendText(
                Input.PAYMENTS,
                0,
                PAYMENT.replace("}", ",\"status\":\"declined\"}"),
                PAYMENT.replace("}", ",\"status\":\"captured\"}"));

    assertThat(pipeline.ok("check").err())
        .contains("status is one of declined, captured", "where, as in {status: [captured]}.");
    assertThat(pipeline.set("payments.where", "{status: captured}").ok("check").err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"18:0, 8h after, Asia/Shanghai", "05:0, 5h before, America/New_York"})
  void inputsWhoseZonesAreHoursApartAreNotReady(String clock, String gap, String zone) {
    Pipeline pipeline = Pipeline.onFiles(folder);
    for (int id = 0; id < 6; id++) {
      String paid = "{\"order_id\":\"%d\",\"pay_time\":\"2026-03-02 %s%d\"}";
      pipeline
          .sendText(Input.ORDERS, 0, ORDER.replace("007", "" + id))
          .sendText(Input.PAYMENTS, 0, paid.formatted(id, clock, id));
    }

    Cli.Result result = pipeline.run("check");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).doesNotContain("ready");
    assertThat(result.err()).contains(gap, "payments.time-zone (now UTC)");
    assertThat(pipeline.set("payments.time-zone", zone).ok("check").err()).isEmpty();
  }
}
