package io.paylake.it.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import io.paylake.it.Pipeline;
import io.paylake.join.start.RunOptions;
import io.paylake.runtime.StreamRun;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An export is written again with other values, and the newer one counts. */
@Tag("slow")
class CorrectedExportTest {

  private static final String ORDERS = "order_id,order_time,amount";
  private static final String PAYMENTS = "order_id,status,pay_time,amount";
  private static final String ROWS = "SELECT order_id, amount, paid_amount FROM orders ORDER BY 1";

  @TempDir Path folder;
  private CsvShop shop;

  @BeforeEach
  void configure() throws IOException {
    shop =
        new CsvShop(folder)
            .configure("orders: {files: orders}\npayments: {files: payments, where: {status: OK}}");
  }

  @Test
  void correctedValuesAreTakenWhicheverWayTheySortAndVanishedRowsAreNamed() throws IOException {
    shop.write(
        "orders/march.csv",
        ORDERS,
        Stream.of(order("a", 10), order("b", 1000), order("c", 5), order("d", 7)));
    shop.write(
        "payments/march.csv",
        PAYMENTS,
        Stream.of(payment("a", "OK", 10), payment("b", "OK", 1000), payment("d", "OK", 7)));
    assertThat(shop.ok("load").err()).doesNotContain("warning");

    shop.write(
        "orders/march.csv", ORDERS, Stream.of(order("a", 100), order("b", 100), order("d", 7)));
    shop.write(
        "payments/march.csv",
        PAYMENTS,
        Stream.of(payment("a", "OK", 100), payment("b", "OK", 100), payment("d", "FAILED", 7)));
    Cli.Result again = shop.ok("load");

    assertThat(shop.lines(ROWS))
        .containsExactly(
            "a,100.0000,100.0000", "b,100.0000,100.0000", "c,5.0000,0.0000", "d,7.0000,7.0000");
    assertThat(again.err())
        .contains(
            "1 stored orders, such as that of the order \"c\"", "1 stored payments", "restate");
    assertThat(shop.lines("SELECT order_id FROM orders WHERE corrected_by = 'run-1' ORDER BY 1"))
        .containsExactly("c", "d");
    assertThat(shop.lines("FROM rejects")).isEmpty();
    shop.ok("verify");
  }

  @Test
  void aFailureWhoseRowHasSinceSucceededIsKeptWithoutAWarning() throws IOException {
    shop.configure(
        "orders: {files: orders}\npayments: {files: payments, where: {status: OK}, failed-when: {status: FAILED}}");
    shop.write("orders/march.csv", ORDERS, Stream.of(order("a", 10), order("b", 10)));
    shop.write(
        "payments/march.csv",
        PAYMENTS,
        Stream.of(payment("a", "OK", 10), payment("b", "FAILED", 10)));
    shop.ok("load");
    shop.write(
        "payments/march.csv", PAYMENTS, Stream.of(payment("a", "OK", 10), payment("b", "OK", 10)));

    assertThat(shop.ok("load").err()).doesNotContain("warning");
    assertThat(shop.lines("SELECT order_id FROM failed_payments")).containsExactly("b");

    shop.write("payments/march.csv", PAYMENTS, Stream.of(payment("b", "OK", 10)));
    assertThat(shop.ok("load").err()).contains("1 stored payments");
  }

  @Test
  void readingTheOldFileAgainDoesNotUndoItsCorrection() throws IOException {
    Path old = shop.write("orders/march.csv", ORDERS, Stream.of(order("a", 10)));
    shop.write("payments/march.csv", PAYMENTS, Stream.of(payment("a", "OK", 100)));
    shop.ok("run", "--drain");

    // Its name sorts first, so only the order of the first readings can tell that it is newer.
    shop.write("orders/march-corrected.csv", ORDERS, Stream.of(order("a", 100)));
    shop.ok("load");
    shop.ok("load", "--orders", old);

    assertThat(shop.lines(ROWS)).containsExactly("a,100.0000,100.0000");
    shop.ok("verify");
  }

  @Test
  void aWriterThatPausesWithinALineLeavesTheWholeValue() throws Exception {
    Path orders = shop.write("orders/today.csv", ORDERS, Stream.of());
    shop.write("payments/today.csv", PAYMENTS, Stream.of(payment("a", "OK", 1299)));
    Files.writeString(orders, order("a", 12), StandardOpenOption.APPEND);
    // However long the stream waits for the rest of a line, a writer may pause for longer.
    Files.setLastModifiedTime(
        orders, FileTime.fromMillis(System.currentTimeMillis() - Times.MINUTE));

    try (StreamRun run =
        StreamRun.start(
            Config.load(shop.config()),
            RunOptions.of(RunMode.LIVE),
            null,
            new PrintWriter(new StringWriter()))) {
      awaitOrdersRead(1);
      Files.writeString(orders, "99.00\n", StandardOpenOption.APPEND);
      awaitOrdersRead(2);
      Pipeline.stop(run);
    }
    shop.ok("run", "--drain");

    assertThat(shop.lines(ROWS)).containsExactly("a,1299.0000,1299.0000");
    assertThat(shop.lines("FROM rejects")).isEmpty();
  }

  private void awaitOrdersRead(int rows) {
    Eventually.await(
        () ->
            assertThat(shop.lines("SELECT max(rows_read) FROM progress WHERE stream = 'orders'"))
                .containsExactly("" + rows));
  }

  private static String order(String id, int amount) {
    return id + ",2026-03-02 10:00:00," + amount;
  }

  private static String payment(String order, String status, int amount) {
    return order + "," + status + ",2026-03-02 10:01:00," + amount;
  }
}
