package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.config.Config;
import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
