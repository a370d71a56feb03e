package io.paylake.ingest.decode;

import static io.paylake.ingest.decode.Decoding.config;
import static io.paylake.ingest.decode.Decoding.facts;
import static io.paylake.ingest.decode.Decoding.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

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
