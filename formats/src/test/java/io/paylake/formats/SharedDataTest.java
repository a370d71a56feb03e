package io.paylake.formats;

import static io.paylake.formats.Decoding.config;
import static io.paylake.formats.Decoding.facts;
import static io.paylake.formats.Decoding.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real exports and messages, which cannot be kept in the repository. */
class SharedDataTest {
  private static Path shared(String name) {
    Path file = Path.of("../../shared/data", name).toAbsolutePath().normalize();
    assumeTrue(Files.exists(file), "The public data is not at " + file);
    return file;
  }

  @Test
  void anExportWithPaddedChineseHeadersFeedsBothInputs() {
    Path file = shared("tmall_order_report.csv");
    Config config =
        config(
            """
            orders: {files: f, format: csv, fields: {id: 订单编号, amount: 总金额, time: 订单创建时间}}
            payments: {files: f, format: csv, fields: {order: 订单编号, amount: 总金额, time: 订单付款时间}}
            """);
    assertThat(facts(read(config, Input.ORDERS, file))).hasSize(28_010);
    List<Reading> payments = read(config, Input.PAYMENTS, file);
    assertThat(payments).filteredOn(Reading.Usable.class::isInstance).hasSize(24_087);
    assertThat(payments).filteredOn(Reading.Filtered.class::isInstance).hasSize(3_923);
  }

  @ParameterizedTest
  @CsvSource({
    "debezium-data-schema-exclude.txt,debezium-json,ts_ms,9,2,4,1",
    "canal-data.txt,canal-json,es,0,11,6,3",
    "maxwell-data.txt,maxwell-json,ts,0,11,6,3"
  })
  void changeLogsAsTheirToolsWriteThemDecode(
      String name, String format, String time, int copied, int inserted, int updated, int deleted) {
    Config config =
        Decoding.files(
            "format: %s, fields: {id: id, amount: weight, time: $envelope.%s}"
                .formatted(format, time));
    List<Reading> readings = read(config, Input.ORDERS, shared("cdc/" + name));
    assertThat(readings).noneMatch(Reading.Rejected.class::isInstance);
    assertThat(readings).filteredOn(Reading.Snapshot.class::isInstance).hasSize(copied);
    assertThat(readings).filteredOn(Reading.Usable.class::isInstance).hasSize(inserted + updated);
    assertThat(readings).filteredOn(Reading.Deleted.class::isInstance).hasSize(deleted);
  }

  @Test
  void debeziumsOwnSchemasGiveTheTypes() throws IOException {
    String both = Files.readString(shared("cdc/debezium-data-schema-include.json"));
    int second = both.indexOf("\"expected_binlog\"");
    String first = both.substring(both.indexOf('{', 1), both.lastIndexOf(',', second));
    String update = both.substring(both.indexOf('{', second), both.lastIndexOf('}'));
    Config config =
        Decoding.topics(
            "format: debezium-json, fields: {id: id, amount: decimal_c, time: datetime6_c}");
    MessageDecoder decoder = MessageDecoder.create(config, config.firstBlock(Input.ORDERS));
    Fact fact = ((Reading.Snapshot) Decoding.decode(decoder, first.getBytes(UTF_8)).get(0)).fact();
    assertThat(fact.amount()).isEqualTo(1_234_567);
    assertThat(fact.time()).isEqualTo(Decoding.at("2020-07-17T18:00:22.123Z"));
    // This one's schema describes a bare row, and so says nothing of the one in "after".
    assertThat(
            Decoding.reject(Decoding.only(Decoding.decode(decoder, update.getBytes(UTF_8))))
                .detail())
        .contains("decimal-scale");

    Config dated =
        Decoding.files(
            "format: debezium-json, dimensions: {day: order_date}, fields: {id: order_number, time: $envelope.ts_ms}");
    Reading row =
        Decoding.only(
            read(dated, Input.ORDERS, shared("cdc/serde-unnested-order-val-withschema.json")));
    assertThat(((Reading.Snapshot) row).fact().dimensions().get(0)).isEqualTo("2016-02-21");
  }

  @Test
  void aLogWithNoHeaderIsSplitByEvent() {
    Config config =
        Decoding.files(
            "columns: [order_id, event, payment_id, order_time], where: {event: create}");
    assertThat(read(config, Input.ORDERS, shared("OrderLog.csv")))
        .filteredOn(Reading.Usable.class::isInstance)
        .hasSize(39);
  }
}
