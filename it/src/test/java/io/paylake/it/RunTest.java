package io.paylake.it;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
  @TempDir Path folder;

  @Test
  void metricsBelongToTheOrdersMinuteWhenPaidInTheNextHour() {
    var pipeline =
        Pipeline.onFiles(folder)
            .send(
                order("o1", at("10:59:30")),
                order("o2", at("10:59:40")),
                payment("o2", at("11:05")));

    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(pipeline.lines("SELECT hour(minute), orders, paid_orders FROM order_metrics"))
        .containsExactly("10,2,1");
    assertThat(pipeline.lines("SELECT hour(hour) FROM seals ORDER BY 1"))
        .containsExactly("10", "11");
    assertThat(pipeline.lines("FROM late_records")).isEmpty();
  }

  @Test
  void oneUserWhoPlacesHalfOfAllOrdersIsOnePayingUserEachMinute() {
    List<Fact> facts = new ArrayList<>();
    for (int number = 0; number < 6_000; number++) {
      long time = at("10:00") + number * 100L;
      String user = number % 2 == 0 ? "hot" : "u" + number;
      facts.add(new Order("o" + number, user, 1, null, Dimensions.NONE, time, Version.EVENT));
      facts.add(payment("o" + number, time + 1_000));
    }
    var pipeline = Pipeline.onFiles(folder).send(facts.toArray(Fact[]::new));

    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(pipeline.lines("SELECT paid_orders, paying_users FROM order_metrics"))
        .hasSize(10)
        .containsOnly("600,301");
  }

  @Test
  void onceLeavesOpenOrdersOpenForTheNextRun() {
    var pipeline =
        Pipeline.onFiles(folder)
            .send(order("old", at("09:00")), order("o1", at("10:00")), payment("x", at("10:00")));

    assertThat(pipeline.ok("run", "--once").out()).containsPattern("orders +2 +1 +0 +0 +0 +0 +1");
    var drain = pipeline.send(payment("o1", at("10:05"))).ok("run", "--drain", "--no-reconcile");

    assertThat(drain.out()).contains("include 2 that were open before");

    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("o1,true", "old,false");
  }

  @Test
  void aSnapshotOfTwoYearsTakesNoStateAndMovesNoWatermark() {
    var pipeline = Pipeline.onFiles(folder).setBoth("format", "debezium-json");
    String change = "{\"op\":\"%s\",\"before\":null,\"after\":%s}";
    for (Input input : Input.values()) {
      List<String> lines = new ArrayList<>();
      for (int key = 0; key <= 730; key++) {
        long time = at("10:00") - (key * 257L + 1) % 731 * Times.DAY;
        Fact fact = input == Input.ORDERS ? order("o" + key, time) : payment("o" + key, time);
        lines.add(change.formatted("r", Pipeline.json(fact)));
      }
      Fact live = input == Input.ORDERS ? order("new", at("08:00")) : payment("new", at("08:01"));
      lines.add(change.formatted("c", Pipeline.json(live)));
      pipeline.sendText(input, 0, lines.toArray(String[]::new));
    }

    assertThat(pipeline.ok("run", "--once").out())
        .containsPattern("orders +732 +0 +731 +0 +0 +0 +1")
        .containsPattern("payments +732 +0 +731 +0 +0 +0 +1");
    assertThat(pipeline.lines("SELECT DISTINCT origin FROM late_records"))
        .containsExactly("snapshot");
  }

  @Test
  void badMessagesAreKeptAndStopNothing() {
    var pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    List<byte[]> values = new ArrayList<>();
    values.add(Pipeline.json(order("first", at("10:00"))).getBytes(UTF_8));
    values.add(null);
    values.add("{\"order_id\":\"cut".getBytes(UTF_8));
    values.add(new byte[] {'{', '"', 'a', (byte) 0xC3, '"', ':', '1', '}'});
    values.add(("{\"order_time\":" + at("23:00") + "}").getBytes(UTF_8));
    values.add(Pipeline.json(order("last", at("10:01"))).getBytes(UTF_8));
    String topic = pipeline.topic(Input.ORDERS);
    TestKafka.shared()
        .send(
            values.stream()
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, value))
                .toList());

    var result = pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(result.out()).containsPattern("orders +6 +2 +0 +0 +1 +3 +0");
    assertThat(result.err()).doesNotContain("restarts").contains("3 of 5 orders were rejected");
    assertThat(pipeline.lines("SELECT source_offset, octet_length(raw) FROM rejects ORDER BY 1"))
        .containsExactly("2,16", "3,8", "4," + values.get(4).length);
    assertThat(pipeline.lines("SELECT hour(hour) FROM seals")).containsExactly("10");
  }

  @Test
  void whatTheStreamHasStoredIsNotLoadedUnderAnotherMapping() {
    var pipeline =
        Pipeline.onFiles(folder).send(order("o", at("10:00")), payment("o", at("10:01")));
    pipeline.ok("run", "--drain", "--no-reconcile");

    var result = pipeline.setBoth("minor-units", "2").run("load");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("orders.minor-units", "payments.minor-units");
    assertThat(pipeline.lines("FROM late_records")).isEmpty();
  }

  @Test
  void aRunThatCanUseNothingFailsAndSaysWhy() {
    var pipeline =
        Pipeline.onFiles(folder)
            .sendText(Input.ORDERS, 0, "{\"order_id\":\"o1\",\"order_time\":\"soon\"}");

    var result = pipeline.run("run", "--drain");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("soon", "None of the input could be used");
  }
}
