package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LoadCommandTest {
  @TempDir Path folder;

  @Test
  void unsortedShopExportLoadsExactlyIntoAKafkaPipeline() throws IOException {
    Path export = SharedData.file("tmall_order_report.csv");
    Path config =
        write(
            "paylake.yaml",
            """
            orders:
              kafka: {bootstrap-servers: "127.0.0.1:9092", topic: orders}
              fields: {id: 订单编号, amount: 总金额, time: 订单创建时间}
            payments:
              kafka: {bootstrap-servers: "127.0.0.1:9092", topic: payments}
              fields: {order: 订单编号, amount: 总金额, time: 订单付款时间}
            time-zone: Asia/Shanghai
            warehouse: {path: warehouse}
            """);
    assertThat(Cli.run("load", "-c", config).err()).contains("--orders and --payments");

    String out =
        Cli.ok("load", "-c", config, "--orders", export, "--payments", export, "--format", "json")
            .out();

    JsonNode report = new ObjectMapper().readTree(out);
    assertThat(report.at("/orders/stored").asLong()).isEqualTo(28_010);
    assertThat(report.at("/payments/stored").asLong()).isEqualTo(24_087);
    assertThat(report.at("/payments/filtered").asLong()).isEqualTo(3_923);
    assertThat(report.get("days")).hasSize(29);
    assertThat(paid(config)).isEqualTo("28010,23381");
    Cli.ok("verify", "-c", config);
  }

  @Test
  void firstRunAfterALoadDoublesNothingAndTheLoadCanBeUndone() throws IOException {
    write("orders.csv", "order_id,order_time\nb,2026-03-02 10:25:00\na,2026-03-02 10:00:00\n");
    write("payments.csv", "order_id,pay_time\nb,2026-03-02 10:30:00\n");
    Path config =
        write(
            "paylake.yaml",
            """
            orders: {files: orders.csv}
            payments: {files: payments.csv}
            warehouse: {path: warehouse}
            """);
    assertThat(Cli.run("reconcile", "-c", config).err()).contains("There is no warehouse");

    assertThat(Cli.ok("load", "-c", config).out()).contains("50.00%", "Reconciled 1 hour in run-1");
    Cli.ok("run", "-c", config, "--drain");
    assertThat(paid(config)).isEqualTo("2,1");
    assertThat(Cli.ok("reconcile", "-c", config).out()).contains("Nothing to reconcile");

    Cli.ok("reconcile", "-c", config, "--undo", "run-1");
    assertThat(paid(config)).isEqualTo("0,0");
    Cli.ok("verify", "-c", config);
    assertThat(Cli.run("reconcile", "-c", config, "--from", "2026-03-03", "--to", "2026-03-02"))
        .matches(result -> result.status() == 2 && result.err().contains("not before --to"));
  }

  @Test
  void oneRejectAmongManyRowsIsExplainedAndConflictsDoNotHideIt() throws IOException {
    String rows = "a,2026-03-02 10:00\na,2026-03-02 10:01\na,2026-03-02 10:02\nb,soon\n";
    write("orders.csv", "order_id,order_time\n" + rows);
    write("payments.csv", "order_id,pay_time\na,2026-03-02 10:03\n");
    Path config =
        write(
            "paylake.yaml",
            "{orders: {files: orders.csv}, payments: {files: payments.csv}, warehouse: {path: w}}");

    assertThat(Cli.ok("load", "-c", config).err())
        .contains("1 of 4 orders were rejected, mostly as bad-time", "\"soon\"");
  }

  private static String paid(Path config) {
    String sql = "SELECT count(*), count(*) FILTER (paid_in_time) FROM orders";
    return Cli.ok("query", "-c", config, "--format", "csv", sql).out().lines().toList().get(1);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
