package io.paylake.it.shop;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A set-up that would give a plausible but wrong figure is stopped, and the right one is exact. */
@Tag("slow")
class WrongSetUpTest {

  private static final long TEN = at("10:00");
  private static final int ORDERS = 60;
  private static final String PLAIN =
      "orders: {files: orders.csv}\npayments: {files: payments.csv}";
  private static final String RATE = "SELECT count(*), count(*) FILTER (paid_in_time) FROM orders";

  @TempDir Path folder;
  private CsvShop shop;

  @BeforeEach
  void configure() throws IOException {
    shop = new CsvShop(folder).configure(PLAIN);
  }

  @Test
  void twoShopsWithTheSameOrderNumbersAreRefusedUntilTheRepeatsAreAccepted() throws IOException {
    twoShops("shop_id");

    assertFails(
        shop.run("check"), "\"shop_id\" tells them apart", "orders.fields.id: [shop_id, order_id]");
    assertFails(shop.run("load"), "shop_id", "--accept-repeats");
    assertThat(shop.lines("FROM late_records")).isEmpty();
    assertFails(shop.run("run", "--drain"), "shop_id", "--accept-repeats");
    assertThat(shop.lines("FROM corrections")).isEmpty();
    assertThat(shop.lines(RATE)).containsExactly("120,60");

    shop.ok("reconcile", "--accept-repeats");
    assertThat(shop.lines(RATE)).containsExactly("60,30");
    shop.ok("check");
    shop.ok("reconcile", "--from", "2026-03-02");
  }

  @Test
  void initGivesTwoShopsACompositeKeyThatExplainTakes() throws IOException {
    twoShops("shop_id");

    Cli.ok(
        "init",
        folder.resolve("orders.csv"),
        folder.resolve("payments.csv"),
        "--force",
        "-o",
        shop.config());
    shop.ok("check");
    shop.ok("load");

    assertThat(shop.lines(RATE)).containsExactly("120,60");
    assertThat(shop.ok("explain", "s1", "2").out())
        .contains("Order s1|2 was paid in time", "13:02")
        .isEqualTo(shop.ok("explain", "s1|2").out());
    shop.ok("verify");
  }

  @Test
  void theStatusesOfOneOrderAreNoSecondShop() throws IOException {
    twoShops("status");

    shop.ok("check");
    shop.ok("load");

    assertThat(shop.lines(RATE)).containsExactly("60,30");
  }

  @Test
  void aSecondShopsOwnFileIsRefusedAndLeavesNoRow() throws IOException {
    oneShop("%d");
    shop.ok("load");
    Path other =
        shop.write(
            "other.csv", "order_id,order_time", rows(1, id -> id + "," + (placed(id) + 3 * HOUR)));

    assertFails(
        shop.run("load", "--orders", other), "60 of 120 orders have the id of another order");

    assertThat(shop.lines("FROM late_records WHERE applied_by IS NULL")).isEmpty();
    assertThat(shop.lines("FROM rejects")).isEmpty();
    shop.ok("verify");
  }

  @Test
  void aProviderInAnotherShapeFailsTheCheckUntilItHasItsOwnBlock() throws IOException {
    oneShop("%d");
    TestKafka kafka = TestKafka.shared();
    String cards = kafka.createTopic("cards", 1);
    String wallets = kafka.createTopic("wallets", 1);
    kafka.send(
        cards,
        0,
        rows(
                3,
                id ->
                    "{\"order_id\":%d,\"status\":\"OK\",\"pay_time\":%d}"
                        .formatted(id, placed(id) + MINUTE))
            .toArray(String[]::new));
    kafka.send(
        wallets,
        0,
        rows(3, id -> "{\"ref\":%d,\"wallet\":\"w\",\"at\":%d}".formatted(id + 1, placed(id + 2)))
            .toArray(String[]::new));
    String block = "kafka: {bootstrap-servers: '" + kafka.bootstrapServers() + "', topic: [%s]}";
    shop.configure(
        "orders: {files: orders.csv}\npayments: {%s, where: {status: OK}}"
            .formatted(block.formatted(cards + ", " + wallets)));

    assertFails(shop.run("check"), "None of the 20 rows of " + wallets);
    assertThat(shop.ok("run", "--drain").err()).contains(wallets);
    Cli.Result status = shop.run("status");
    assertThat(status.status()).isOne();
    assertThat(status.out()).contains("None of the 20 rows of " + wallets);

    shop.configure(
        """
        orders: {files: orders.csv}
        payments:
          - {%s, where: {status: OK}}
          - {%s, fields: {order: ref, time: at}, dimensions: [wallet], watermark: {strategy: bounded}}"""
            .formatted(block.formatted(cards), block.formatted(wallets)));
    assertThat(shop.ok("check").out()).contains("payments[2]: " + wallets);
    assertThat(shop.ok("advise").out()).contains("payments[2]", "  - watermark:");
    shop.ok("run", "--drain");
    assertThat(shop.lines(RATE)).containsExactly("60,40");
    assertThat(shop.lines("SELECT count(wallet) FROM payments")).containsExactly("20");
    assertThat(shop.ok("status", "--format", "json").out())
        .contains("payments-2:" + wallets + "-0");
    assertThat(shop.ok("ddl", "--engine", "flink").out())
        .contains("FROM payments_1_input\nUNION ALL SELECT * FROM payments_2_input");

    Path history = shop.write("wallets.csv", "ref,wallet,at", Stream.of("2,w," + placed(3)));
    assertThat(shop.run("load", "--payments", history).err()).contains("--block");
    shop.ok("load", "--payments", history, "--block", "2");
    assertThat(shop.lines(RATE)).containsExactly("60,41");
    shop.ok("verify");
  }

  @Test
  void aJoinKeyUnderWhichNoPaymentMatchesFailsEverywhere() throws IOException {
    oneShop("PAY-%d");
    String fault = "No payment names an order";

    assertFails(shop.run("check"), fault, "PAY-0");
    assertFails(shop.run("load"), fault, "Nothing was loaded");
    assertFails(shop.run("run", "--drain"), fault);
    assertFails(shop.run("reconcile"), fault);
    Cli.Result status = shop.run("status");
    assertThat(status.status()).isOne();
    assertThat(status.out()).contains(fault);
  }

  @Test
  void aWrongJoinKeyInOneOfTwoBlocksFailsToo() throws IOException {
    oneShop("%d");
    shop.write("wallet.csv", "order_id,pay_time", rows(3, id -> "W-" + id + "," + placed(id)));
    shop.configure(
        "orders: {files: orders.csv}\npayments: [{files: payments.csv}, {files: wallet.csv}]");

    assertFails(shop.run("check"), "payments[2].fields.order");
    assertFails(shop.run("load"), "payments[2].fields.order");
    assertFails(shop.run("run", "--drain"), "payments[2].fields.order");
    assertThat(shop.run("status").out()).contains("payments[2].fields.order");
  }

  @Test
  void paymentsOfOlderOrdersAndAFileOfTheOtherInputAreNoFaultOfTheKey() throws IOException {
    shop.configure(
        "orders: {files: log, where: {kind: order}, fields: {time: at}}\npayments: {files: log, where: {kind: payment}, fields: {time: at}}");
    String header = "kind,order_id,at";
    shop.write(
        "log/1.csv", header, rows(1, id -> "order,old%d,%d".formatted(id, placed(id) - 48 * HOUR)));
    shop.write("log/2.csv", header, rows(1, id -> "order,new%d,%d".formatted(id, placed(id))));
    Path invoices =
        shop.write(
            "log/3.csv", header, rows(1, id -> "payment,old%d,%d".formatted(id, placed(id))));

    assertThat(shop.run("check").err().lines())
        .singleElement()
        .asString()
        .startsWith("Hardly any of the sampled payments is in time");
    shop.ok("run", "--drain");
    shop.ok("status");
    shop.ok("load", "--orders", folder.resolve("log/2.csv"), "--payments", invoices);
  }

  private void oneShop(String paymentsOrderId) throws IOException {
    shop.write("orders.csv", "order_id,order_time", rows(1, id -> id + "," + placed(id)));
    shop.write(
        "payments.csv",
        "order_id,pay_time",
        rows(2, id -> paymentsOrderId.formatted(id) + "," + (placed(id) + MINUTE)));
  }

  private void twoShops(String column) throws IOException {
    shop.write(
        "orders.csv",
        column + ",order_id,order_time",
        Stream.of(0, 1)
            .flatMap(
                store ->
                    rows(
                        1, id -> "s%d,%d,%d".formatted(store, id, placed(id) + store * 3 * HOUR))));
    shop.write(
        "payments.csv",
        "shop_id,order_id,pay_time",
        Stream.of(0, 1)
            .flatMap(
                store ->
                    rows(
                        2,
                        id ->
                            "s%d,%d,%d".formatted(store, id, placed(id + 1) + store * 3 * HOUR))));
  }

  private static Stream<String> rows(int step, IntFunction<String> row) {
    return IntStream.iterate(0, id -> id < ORDERS, id -> id + step).mapToObj(row);
  }

  private static long placed(int id) {
    return TEN + id * MINUTE;
  }

  private static void assertFails(Cli.Result result, String... words) {
    assertThat(result.err()).contains(words);
    assertThat(result.status()).isOne();
  }
}
