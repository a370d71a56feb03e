package io.paylake.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.WatermarkConfig.Strategy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  private static final String SECRET = "s3, {cret}: #";
  private static final String TOPIC = "kafka: {bootstrap-servers: b, topic: t}";

  private static Config parse(String orders, String rest) {
    String yaml =
        "orders: {%s}\npayments: {files: ../p.csv}\nwarehouse: {path: w}\n%s"
            .formatted(orders, rest);
    return Config.parse(yaml, Path.of("/shop/paylake.yaml"), Map.of("SECRET", SECRET));
  }

  private static Map<String, String> meaning(String settings) {
    return parse("files: o, " + settings, "").firstBlock(Input.ORDERS).mapping().meaning();
  }

  @Test
  void twoSourcesAndAWarehouseAreEnough() {
    Config config = parse(TOPIC, "");
    assertThat(config.rules()).isEqualTo(Rules.DEFAULT);
    assertThat(config.firstBlock(Input.ORDERS).mapping().format()).isEqualTo(Format.JSON);
    assertThat(config.firstBlock(Input.ORDERS).watermark().strategy()).isEqualTo(Strategy.BOUNDED);
    assertThat(config.firstBlock(Input.PAYMENTS).mapping().fields().field(Role.TIME))
        .isEqualTo("pay_time");
    assertThat(config.firstBlock(Input.PAYMENTS).source())
        .isEqualTo(new SourceConfig.Files(List.of("/p.csv")));
    assertThat(config.checkpoints().path()).isEqualTo("/shop/w/checkpoints");
  }

  @Test
  void valuesStayTextAndAnInputsZoneOverridesTheFiles() {
    Config config =
        parse(
            "files: o, where: {code: [007, no, 1.10]}, time-zone: +08:00",
            "time-zone: Europe/Berlin");
    assertThat(config.firstBlock(Input.ORDERS).mapping().where())
        .containsEntry("code", List.of("007", "no", "1.10"));
    assertThat(config.firstBlock(Input.ORDERS).mapping().timeZone().getId()).isEqualTo("+08:00");
    assertThat(config.firstBlock(Input.PAYMENTS).mapping().timeZone().getId())
        .isEqualTo("Europe/Berlin");
  }

  @Test
  void aVariableIsTakenLiterallyAndNeverPrinted() {
    Config config =
        parse(
            "kafka: {bootstrap-servers: b, topic: t, properties: {ssl.key.password: ${SECRET}}}, format: avro,"
                + " schema-registry: {url: 'http://localhost:8081', token: t0ken}",
            "");
    assertThat(
            ((SourceConfig.Kafka) config.firstBlock(Input.ORDERS).source()).properties().values())
        .containsEntry("ssl.key.password", SECRET);
    assertThat(config.toString()).doesNotContain(SECRET, "t0ken");
    assertThatThrownBy(
            () -> parse(TOPIC + ", format: avro, schema-registry: 'http://me:pa55@localhost'", ""))
        .hasMessageContaining("no credentials")
        .hasMessageNotContaining("pa55");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          windw: 5m              | windw is not a setting. Did you mean "window"?
          window: 10             | window is "10", but must be a whole number with a unit
          window: 0              | must be more than zero
          dedupe-horizon: 1m     | at least window + clock-skew, which is 11m
          paid-when: all         | one of: any-payment, fully-paid
          time-zone: Shanghai    | a time zone such as
          window: ${UNSET}       | the environment variable UNSET is not set
          orders: {}             | line 4: "orders" is set twice
          window: [              | not valid YAML
          """)
  void aWrongSettingIsNamedWithTheWayOut(String setting, String message) {
    assertThatThrownBy(() -> parse("files: o", setting))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("/shop/paylake.yaml")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          format: json                              | orders needs exactly one source
          TOPIC, format: parquet                    | a format of messages
          TOPIC, format: csv                        | orders.columns is required
          TOPIC, format: avro                       | schema-registry or schema-file is required
          TOPIC, format: avro, schema-file: no.avsc | /shop/no.avsc
          TOPIC, separator: tab                     | needs format: csv
          files: o, fields: {order: x}              | orders.fields.order is not a setting
          files: o, fields: {time: }                | orders.fields.time has no value
          files: o, where: {status: []}             | would leave out every record
          files: o, encoding: ANSI                  | windows-1252
          files: o, time-pattern: bb                | a pattern such as
          files: o, time-pattern: y, time-unit: s   | has no effect beside time-pattern
          files: o, currency: currency_code         | use fields.currency
          files: o, minor-units: true               | 2 for cents
          files: o, decimal-scale: 2                | use minor-units
          files: o, dimensions: [addr.state]        | dimensions: {my_column: "addr.state"}
          files: o, dimensions: [Amount]            | one of the tables
          files: o, dimensions: [city, CITY]        | is there twice
          files: o, watermark: {marker: {a: b}}     | needs strategy: punctuated or hybrid
          """)
  void aWrongInputIsNamedWithTheWayOut(String orders, String message) {
    assertThatThrownBy(() -> parse(orders.replace("TOPIC", TOPIC), ""))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  @Test
  void spellingOutADefaultOrReorderingValuesKeepsTheMeaning() {
    String defaults =
        "format: csv, fields: {id: order_id}, encoding: utf8, separator: ',', time-unit: auto, date-order: auto,"
            + " epoch-is-local: false, minor-units: 0, null-values: [], dimensions: [a], max-dimension-values: 5";
    assertThat(meaning(defaults)).isEqualTo(Map.of("time-zone", "UTC"));
    assertThat(meaning("where: {a: [x, y], b: z}"))
        .isEqualTo(meaning("where: {b: [z], a: [y, x]}"));
    assertThat(meaning("where: {a: [x, y]}")).isNotEqualTo(meaning("where: {a: \"x', 'y\"}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "format: canal-json", "fields: {amount: ''}", "where: {a: b}", "null-values: [x]",
            "encoding: GBK", "separator: tab",
        "columns: [a]", "time-zone: Asia/Tokyo", "time-pattern: yyyy", "time-unit: s",
            "date-order: dmy", "epoch-is-local: true",
        "currency: EUR", "minor-units: 2", "decimal-mark: point",
            "decimal-scale: 0, format: debezium-json"
      })
  void eachSettingThatChangesARecordIsInTheMeaningUnderItsKey(String setting) {
    String key = setting.substring(0, setting.indexOf(':'));
    assertThat(meaning(setting)).isNotEqualTo(meaning(""));
    assertThat(meaning(setting).keySet()).anyMatch(listed -> listed.startsWith(key));
  }

  @Test
  void anInputMayBeAListOfBlocksWhoseErrorsNameTheBlock() {
    String yaml =
        """
        orders: {files: o, fields: {id: [shop, number]}}
        payments: [{files: a, dimensions: [method]}, {files: b, dimensions: [wallet, method], %s}]
        warehouse: {path: w}""";

    Config config = Config.parse(yaml.formatted("time-zone: UTC"), Path.of("p.yaml"), Map.of());

    assertThat(config.blocks())
        .map(BlockConfig::id)
        .containsExactly("orders", "payments", "payments-2");
    assertThat(config.dimensionColumns(Input.PAYMENTS)).containsExactly("method", "wallet");
    assertThat(config.firstBlock(Input.ORDERS).mapping().meaning())
        .containsEntry("fields.id", "['shop', 'number']");
    assertThatThrownBy(
            () ->
                Config.parse(yaml.formatted("fields: {time: [a, b]}"), Path.of("p.yaml"), Map.of()))
        .hasMessageContaining("payments[2].fields.time must be a single value");
    assertThatThrownBy(() -> parse("files: o, fields: {id: [a, a]}", ""))
        .hasMessageContaining("different fields");
  }

  @Test
  void aNameWithAPartLeftOutIsSuggestedBeforeOneThatIsNearerByItsLetters() {
    assertThat(Suggestions.didYouMean("shop.orders", List.of("t-orders", "shop.public.orders")))
        .contains("shop.public.orders");
    assertThat(Suggestions.didYouMean("ordres", List.of("orders", "payments"))).contains("orders");
  }
}
