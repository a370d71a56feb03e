package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.fact;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code failed-when} and {@code cancelled-when} make of a row. */
class FailedAttemptsTest {
  private static final String FAILS = "where: {status: [OK]}, failed-when: {status: [FAILED]}, ";
  private static final String LOG = FAILS + "format: debezium-json, fields: {failure: code}";

  private static Reading payment(String settings, String message) {
    Config config =
        Decoding.config(
            "orders: {files: o}\npayments: {kafka: {bootstrap-servers: 'localhost:9', topic: p}, %s}"
                .formatted(settings));
    return Decoding.only(Decoding.decode(config, Input.PAYMENTS, message));
  }

  private static String row(String status, String code, long time) {
    return "{'order_id':'o','payment_id':'p','status':'%s','code':'%s','pay_time':%d}"
        .formatted(status, code, time);
  }

  private static String update(String before, String after) {
    return "{'op':'u','before':%s,'after':%s,'source':{'ts_ms':%d,'table':'payments'}}"
        .formatted(before, after, TEN + 9);
  }

  @Test
  void aFailureIsTestedBeforeWhereAndKeepsItsCode() {
    String settings = FAILS + "fields: {failure: code}";

    assertThat(((Payment) fact(payment(settings, row("FAILED", "declined", TEN)))).failure())
        .isEqualTo(new Payment.Failure("declined"));
    assertThat(((Payment) fact(payment(settings, row("FAILED", "", TEN)))).failure())
        .isEqualTo(new Payment.Failure(null));
    assertThat(fact(payment(settings, row("OK", "declined", TEN))).failed()).isFalse();
    assertThat(payment(settings, row("PENDING", "", TEN))).isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void aFailedRowOfAnotherTableIsLeftOut() {
    String settings =
        "format: debezium-json, where: {$envelope.source.table: [%s], status: [OK]}, failed-when: {status: [FAILED]}";
    String message = update("null", row("FAILED", "", TEN));

    assertThat(fact(payment(settings.formatted("payments"), message)).failed()).isTrue();
    assertThat(payment(settings.formatted("charges"), message))
        .isInstanceOf(Reading.Filtered.class);
  }

  @ParameterizedTest
  @CsvSource({
    "PENDING, a, FAILED, a, TRANSITION",
    "FAILED, a, FAILED, a, UPDATE",
    "FAILED, '', FAILED, a, UPDATE",
    "FAILED, a, FAILED, b, TRANSITION",
    "FAILED, a, OK, a, TRANSITION"
  })
  void earlierValuesTellAFurtherAttemptFromATouch(
      String before, String formerCode, String after, String code, Version.Kind kind) {
    Reading reading = payment(LOG, update(row(before, formerCode, TEN), row(after, code, TEN + 5)));

    assertThat(fact(reading).version().kind()).isEqualTo(kind);
  }

  @Test
  void aFailureWithNoTimeOfSuccessTakesThatOfItsChangeOrSaysWhatToSet() {
    String untimed = "{'order_id':'o','status':'FAILED','updated':" + (TEN + 3) + "}";

    assertThat(fact(payment(LOG, update("null", untimed))).time()).isEqualTo(TEN + 9);
    assertThat(fact(payment(FAILS + "fields: {changed: updated}", untimed)).time())
        .isEqualTo(TEN + 3);
    assertThat(Decoding.reject(payment(FAILS, untimed)).detail())
        .contains("failed attempt", "payments.fields.changed");
  }

  @Test
  void aTableMustHaveTheColumnOfItsCondition(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("o.csv"),
            "order_id,order_time,state\n1,%d,VOID\n2,%1$d,NEW\n".formatted(TEN));

    assertThat(
            Decoding.facts(
                Decoding.read(
                    Decoding.files("cancelled-when: {state: [VOID]}"), Input.ORDERS, file)))
        .map(order -> ((Order) order).cancelled())
        .containsExactly(true, false);
    assertThatThrownBy(
            () ->
                Decoding.read(Decoding.files("cancelled-when: {stat: [VOID]}"), Input.ORDERS, file))
        .hasMessageContaining("orders.cancelled-when names \"stat\"");
  }
}
