package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.config.Config;
import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitCommandTest {
  @TempDir Path folder;

  private Path output() {
    return folder.resolve("paylake.yaml");
  }

  private static List<String> fields(MappingConfig mapping) {
    return List.copyOf(mapping.fields().named().values());
  }

  @Test
  void twoFilesGiveTheirFieldsAndAFilterForFailedPayments() {
    Path example = Example.ALL.resolve("json-files");
    Cli.ok(
        "init", example.resolve("orders.jsonl"), example.resolve("payments.jsonl"), "-o", output());

    Config config = Config.load(output());
    assertThat(fields(config.orders().mapping()))
        .containsExactly("id", "customer.id", "total_cents", "currency", "created_at");
    assertThat(fields(config.payments().mapping()))
        .containsExactly("order", "id", "amount_cents", "currency", "created");
    assertThat(config.payments().mapping().where())
        .isEqualTo(Map.of("status", List.of("succeeded")));
    assertThat(config.orders().mapping().amount().minorUnits()).isEqualTo(2);
    assertThat(Cli.run("init", example.resolve("orders.jsonl"), "-o", output()).err())
        .contains("--force");
  }

  @Test
  void oneExportWithBothTimesFeedsBothInputs() {
    Cli.Result result =
        Cli.ok("init", Example.ALL.resolve("csv-export/export.csv"), "-o", output());

    assertThat(result.err()).contains("names no zone");
    assertThat(Cli.ok("check", "-c", output()).out())
        .contains("3 of 3 sampled payments name a sampled order; 2 of those", "1249.00");
  }

  @Test
  void aLogWithNoHeaderIsSplitByItsEventColumn() throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("my log: #1.csv"),
            "1,create,,1772445600\n2,create,,1772445601\n1,pay,x,1772445660\n");
    Cli.ok("init", log, "-o", output());

    assertThat(Cli.ok("check", "-c", output()).out())
        .contains("2 usable, 1 filtered", "1 usable, 2 filtered");
  }

  @Test
  void aHeaderWithAnUnnamedColumnIsStillAHeader() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("frame.csv"),
            ",orderNo,createdAt,paidAt\n0,A1,2026-03-02 10:00,2026-03-02 10:01\n");
    Cli.ok("init", file, "-o", output());

    assertThat(fields(Config.load(output()).payments().mapping()))
        .containsExactly("orderNo", "paidAt");
  }

  @Test
  void aMissingPaymentTimeIsLeftToTheUserAndAnEncodingIsAskedFor() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("o.csv"), "订单编号,创建时间\n1,2026-03-02 10:00\n", Charset.forName("GBK"));
    assertThat(Cli.run("init", file, "-o", output()).err()).contains("--encoding");

    Cli.Result result = Cli.run("init", file, "--encoding", "GBK", "-o", output());
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("No field was found for payments.fields.time");
    assertThat(Cli.run("check", "-c", output()).err())
        .contains("payments.fields.time has no value");
  }

  @Test
  void topicsGiveTheirFormatsAndWhatIsStillUnknownIsNamed() throws IOException {
    TestKafka kafka = TestKafka.shared();
    String orders = kafka.createTopic("orders", 1);
    String payments = kafka.createTopic("payments", 1);
    kafka.send(
        orders,
        0,
        Files.readAllLines(Example.ALL.resolve("debezium/orders.jsonl")).toArray(String[]::new));
    kafka.send(payments, 0, "2;2026-03-02T10:04:00Z", "3;2026-03-02T10:05:00Z");

    Cli.Result result =
        Cli.ok("init", "--kafka", kafka.bootstrapServers(), orders, payments, "-o", output());

    Config config = Config.load(output());
    assertThat(config.orders().mapping().format()).isEqualTo(Format.DEBEZIUM_JSON);
    assertThat(config.payments().mapping().text().separator()).isEqualTo(';');
    assertThat(result.err()).contains("orders.decimal-scale");
  }

  @ParameterizedTest
  @CsvSource({
    "created_at, updated_at",
    "payment_created_at, paid_at",
    "pay_create_time, modified",
    "created_at, success_time"
  })
  void aChangeLogsPaymentIsTimedByItsSuccess(String created, String succeeded) throws IOException {
    String change =
        "{\"op\":\"%s\",\"after\":{\"order_id\":1,\"status\":\"%s\",\"%s\":1772445610,\"%s\":%d}}\n";
    Path log =
        Files.writeString(
            folder.resolve("p.jsonl"),
            change.formatted("c", "PENDING", created, succeeded, 1772445610)
                + change.formatted("u", "SUCCESS", created, succeeded, 1772446900));
    Cli.ok("init", orders(), log, "-o", output());

    MappingConfig payments = Config.load(output()).payments().mapping();
    assertThat(fields(payments)).containsExactly("order_id", succeeded);
    assertThat(payments.where()).isEqualTo(Map.of("status", List.of("SUCCESS")));
  }

  @ParameterizedTest
  @CsvSource({"status, Approved, Not approved", "交易状态, 支付成功, 支付失败", "state, settled, unsettled"})
  void onlyTheWordForSuccessIsKept(String name, String good, String bad) throws IOException {
    Cli.ok("init", orders(), payments(name, good, bad), "-o", output());

    assertThat(Config.load(output()).payments().mapping().where())
        .isEqualTo(Map.of(name, List.of(good)));
  }

  @Test
  void unknownStatusesAreListedAndNoneIsSuggested() throws IOException {
    Cli.Result result = Cli.ok("init", orders(), payments("status", "S", "F"), "-o", output());

    assertThat(result.err()).contains("status is one of S, F", "payments.where");
    assertThat(output()).content().contains("# The sample has: S, F", "# where: {status: []}");
  }

  @ParameterizedTest
  @CsvSource({"Created (UTC), UTC", "Paid (GMT+5:30), +05:30", "gmt_payment, Asia/Shanghai"})
  void aZoneThatEndsTheTimesNameIsThatInputsZone(String name, ZoneId zone) throws IOException {
    Path payments =
        Files.writeString(folder.resolve("p.csv"), "order_id," + name + "\n1,2026-03-02 10:01\n");
    Cli.ok("init", orders(), payments, "--time-zone", "Asia/Shanghai", "-o", output());

    Config config = Config.load(output());
    assertThat(config.payments().mapping().timeZone()).isEqualTo(zone);
    assertThat(config.orders().mapping().timeZone()).isEqualTo(ZoneId.of("Asia/Shanghai"));
  }

  @Test
  void theTotalIsPreferredToTheSubtotal() throws IOException {
    Cli.ok("init", orders(), payments("status", "paid", "failed"), "-o", output());

    assertThat(fields(Config.load(output()).orders().mapping()))
        .containsExactly("order_id", "Total", "created_at");
  }

  @Test
  void filesThatCannotBeReadAsTheyAreGetTheWayOut() throws IOException {
    Path wide = Files.writeString(folder.resolve("w.csv"), "a,b\n1,2\n", StandardCharsets.UTF_16);
    Path wrapped = Files.writeString(folder.resolve("w.json"), "{\"data\":[{\"order_id\":1}]}");
    Path split =
        Files.writeString(folder.resolve("s.csv"), "order_id,date,time\n1,2026-03-02,10:00\n");

    assertThat(Cli.run("init", wide, "-o", output()).err()).contains("--encoding UTF-16");
    assertThat(Cli.run("init", wrapped, "-o", output()).err()).contains("jq -c '.data[]'");
    assertThat(Cli.run("init", split, "-o", output()).err()).contains("separate columns");
  }

  private Path orders() throws IOException {
    return Files.writeString(
        folder.resolve("o.csv"), "order_id,Subtotal,Total,created_at\n1,8,10,2026-03-02 10:00\n");
  }

  private Path payments(String status, String first, String second) throws IOException {
    return Files.writeString(
        folder.resolve("p.csv"),
        "order_id,paid_at,%s\n1,1772445660,%s\n1,1772445630,%s\n".formatted(status, first, second));
  }
}
