package io.paylake.diagnostics.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Input;
import io.paylake.common.Printed;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig;
import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigDraftTest {
  private static final Path EXAMPLES = Path.of("../examples");

  @TempDir Path folder;
  private String servers;
  private String encoding;
  private String timeZone;

  private Path output() {
    return folder.resolve("paylake.yaml");
  }

  private static List<String> fields(MappingConfig mapping) {
    return mapping.fields().named().values().stream().flatMap(List::stream).toList();
  }

  @Test
  void twoFilesGiveTheirFieldsAndAFilterForFailedPayments() {
    Path example = EXAMPLES.resolve("json-files");
    complete(example.resolve("orders.jsonl"), example.resolve("payments.jsonl"));

    Config config = Config.load(output());
    assertThat(fields(config.firstBlock(Input.ORDERS).mapping()))
        .containsExactly("id", "customer.id", "total_cents", "currency", "created_at");
    assertThat(fields(config.firstBlock(Input.PAYMENTS).mapping()))
        .containsExactly("order", "id", "amount_cents", "currency", "created");
    assertThat(config.firstBlock(Input.PAYMENTS).mapping().where())
        .isEqualTo(Map.of("status", List.of("succeeded")));
    assertThat(config.firstBlock(Input.ORDERS).mapping().amount().minorUnits()).isEqualTo(2);
  }

  @Test
  void oneExportWithBothTimesFeedsBothInputs() {
    ConfigDraft result = complete(EXAMPLES.resolve("csv-export/export.csv"));

    assertThat(result.advice().toString()).contains("names no zone");
    assertThat(checked())
        .contains("3 of 3 sampled payments name an order (100.0%); 2 of those", "1249.00");
  }

  @Test
  void aLogWithNoHeaderIsSplitByItsEventColumn() throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("my log: #1.csv"),
            "1,create,,1772445600\n2,create,,1772445601\n1,pay,x,1772445660\n");
    complete(log);

    assertThat(checked()).contains("2 usable, 1 filtered", "1 usable, 2 filtered");
  }

  @Test
  void aHeaderWithAnUnnamedColumnIsStillAHeader() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("frame.csv"),
            ",orderNo,createdAt,paidAt\n0,A1,2026-03-02 10:00,2026-03-02 10:01\n");
    complete(file);

    assertThat(fields(Config.load(output()).firstBlock(Input.PAYMENTS).mapping()))
        .containsExactly("orderNo", "paidAt");
  }

  @Test
  void aMissingPaymentTimeIsLeftToTheUserAndAnEncodingIsAskedFor() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("o.csv"), "订单编号,创建时间\n1,2026-03-02 10:00\n", Charset.forName("GBK"));
    assertThatThrownBy(() -> draft(file, file)).hasMessageContaining("--encoding");

    encoding = "GBK";
    ConfigDraft result = draft(file, file);
    assertThat(result.isComplete()).isFalse();
    assertThat(result.advice().toString()).contains("No field was found for payments.fields.time");
    assertThatThrownBy(() -> Config.load(output()))
        .hasMessageContaining("payments.fields.time has no value");
  }

  @Test
  void topicsGiveTheirFormatsAndWhatIsStillUnknownIsNamed() throws IOException {
    TestKafka kafka = TestKafka.shared();
    String orders = kafka.createTopic("orders", 1);
    String payments = kafka.createTopic("payments", 1);
    kafka.send(
        orders,
        0,
        Files.readAllLines(EXAMPLES.resolve("debezium/orders.jsonl")).toArray(String[]::new));
    kafka.send(payments, 0, "2;2026-03-02T10:04:00Z", "3;2026-03-02T10:05:00Z");

    servers = kafka.bootstrapServers();
    ConfigDraft result = complete(orders, payments);

    Config config = Config.load(output());
    assertThat(config.firstBlock(Input.ORDERS).mapping().format()).isEqualTo(Format.DEBEZIUM_JSON);
    assertThat(config.firstBlock(Input.PAYMENTS).mapping().text().separator()).isEqualTo(';');
    assertThat(result.advice().toString()).contains("orders.decimal-scale");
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
    complete(orders(), log);

    MappingConfig payments = Config.load(output()).firstBlock(Input.PAYMENTS).mapping();
    assertThat(payments.fields().field(FieldsConfig.Role.TIME)).isEqualTo(succeeded);
    assertThat(payments.fields().field(FieldsConfig.Role.CREATED))
        .isEqualTo(succeeded.matches("success_time|paid_at") ? null : created);
    assertThat(payments.where()).isEqualTo(Map.of("status", List.of("SUCCESS")));
  }

  @ParameterizedTest
  @CsvSource({"status, Approved, Not approved", "交易状态, 支付成功, 支付失败", "state, settled, unsettled"})
  void onlyTheWordForSuccessIsKept(String name, String good, String bad) throws IOException {
    complete(orders(), payments(name, good, bad));

    assertThat(Config.load(output()).firstBlock(Input.PAYMENTS).mapping().where())
        .isEqualTo(Map.of(name, List.of(good)));
  }

  @Test
  void unknownStatusesAreListedAndNoneIsSuggested() throws IOException {
    ConfigDraft result = draft(orders(), payments("status", "S", "F"));

    assertThat(result.isComplete()).isFalse();

    assertThat(result.advice().toString()).contains("status is one of S, F", "payments.where");
    assertThat(output()).content().contains("status is one of: S, F", "  where: {status: []}");
  }

  @ParameterizedTest
  @CsvSource({"Created (UTC), UTC", "Paid (GMT+5:30), +05:30", "gmt_payment, Asia/Shanghai"})
  void aZoneThatEndsTheTimesNameIsThatInputsZone(String name, ZoneId zone) throws IOException {
    Path payments =
        Files.writeString(folder.resolve("p.csv"), "order_id," + name + "\n1,2026-03-02 10:01\n");
    timeZone = "Asia/Shanghai";
    complete(orders(), payments);

    Config config = Config.load(output());
    assertThat(config.firstBlock(Input.PAYMENTS).mapping().timeZone()).isEqualTo(zone);
    assertThat(config.firstBlock(Input.ORDERS).mapping().timeZone())
        .isEqualTo(ZoneId.of("Asia/Shanghai"));
  }

  @Test
  void theTotalIsPreferredToTheSubtotal() throws IOException {
    complete(orders(), payments("status", "paid", "failed"));

    assertThat(fields(Config.load(output()).firstBlock(Input.ORDERS).mapping()))
        .containsExactly("order_id", "Total", "created_at");
  }

  @Test
  void filesThatCannotBeReadAsTheyAreGetTheWayOut() throws IOException {
    Path wide = Files.writeString(folder.resolve("w.csv"), "a,b\n1,2\n", StandardCharsets.UTF_16);

    assertThatThrownBy(() -> draft(wide, wide)).hasMessageContaining("--encoding UTF-16");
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

  /** Drafts a configuration for two files or topics, and writes it. */
  private ConfigDraft draft(Object orders, Object payments) {
    var options =
        new InitOptions(output(), servers, Map.of(), null, List.of(), encoding, timeZone, Map.of());
    ConfigDraft draft = ConfigDraft.of(options, orders.toString(), payments.toString());
    try {
      Files.writeString(output(), draft.yaml());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return draft;
  }

  private ConfigDraft complete(Object orders, Object payments) {
    ConfigDraft draft = draft(orders, payments);
    assertThat(draft.isComplete()).as("%s", draft.advice()).isTrue();
    return draft;
  }

  private ConfigDraft complete(Path both) {
    return complete(both, both);
  }

  private String checked() {
    return Printed.by(
        out -> assertThat(new Check(Config.load(output()), 10_000, 5, out, out).run()).isZero());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'op':'c','after':ROW,'source':{'table':'TABLE'}}                                 | {'shop':1,'id':1}       | $envelope.source.table
          {'type':'INSERT','isDdl':false,'table':'TABLE','data':[ROW],'pkNames':['shop','id']} | x                       | $envelope.table
          {'database':'d','table':'TABLE','type':'insert','data':ROW}                       | {'pk.shop':1,'pk.id':1} | $envelope.table
          """)
  void oneTopicOfEveryTableGivesEachInputItsOwnTableAndTheWholePrimaryKey(
      String change, String key, String tableField) {
    String times = "'created_at':'2026-03-02 10:00:00','updated_at':'2026-03-02 10:01:00'}";
    Map<String, String> rows =
        Map.of(
            "orders", "{'id':7,'shop':1,'order_no':'N-1','total':5," + times,
            "order_items", "{'id':70,'order_id':7,'price':2," + times,
            "payment_refunds", "{'id':71,'order_id':7,'amount':1," + times,
            "payments", "{'id':72,'shop':1,'order_id':7,'status':'PAID','amount':5," + times);
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic("database", 1);
    servers = kafka.bootstrapServers();
    kafka.send(
        rows.entrySet().stream()
            .map(
                table ->
                    new ProducerRecord<>(
                        topic,
                        key.replace('\'', '"').getBytes(UTF_8),
                        change
                            .replace("TABLE", table.getKey())
                            .replace("ROW", table.getValue())
                            .replace('\'', '"')
                            .getBytes(UTF_8)))
            .toList());

    complete(topic, topic);

    MappingConfig orders = Config.load(output()).firstBlock(Input.ORDERS).mapping();
    MappingConfig payments = Config.load(output()).firstBlock(Input.PAYMENTS).mapping();
    assertThat(fields(orders)).containsExactly("shop", "id", "total", "created_at", "updated_at");
    assertThat(fields(payments))
        .containsExactly("shop", "order_id", "id", "amount", "updated_at", "created_at");
    assertThat(orders.where()).isEqualTo(Map.of(tableField, List.of("orders")));
    assertThat(payments.where())
        .isEqualTo(Map.of(tableField, List.of("payments"), "status", List.of("PAID")));
    assertThat(checked()).contains("1 of 1 sampled payments name an order");
  }

  @Test
  void eachSourceOfPaymentsGetsItsOwnBlock() throws IOException {
    Path wallets =
        Files.writeString(folder.resolve("w.jsonl"), "{\"orderId\":1,\"paidAt\":1772445660}\n");
    var options =
        new InitOptions(output(), null, Map.of(), null, List.of(), null, timeZone, Map.of());

    Files.writeString(
        output(),
        ConfigDraft.of(
                options, "" + orders(), "" + payments("status", "PAID", "FAILED"), "" + wallets)
            .yaml());

    assertThat(Config.load(output()).blocks(Input.PAYMENTS))
        .map(block -> fields(block.mapping()))
        .containsExactly(List.of("order_id", "paid_at"), List.of("orderId", "paidAt"));
  }
}
