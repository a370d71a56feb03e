package io.paylake.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Inputs in the shapes of payment providers and shop systems. All have one answer, from a mapping
 * that is written here and from init's.
 */
@Tag("slow")
class SharedCasesTest {
  private static final String ANSWER =
      "SELECT count(*), count(*) FILTER (paid_in_time), sum(paid_amount)::DECIMAL(9,2), (SELECT count(*) FROM payments), (SELECT count(*) FROM rejects) FROM orders";
  private static final String RIGHT = "6,3,220.49,4,0";
  private static final String PROTO =
      "syntax = \"proto3\"; message Event { string order_id = 1; int64 amount_cents = 2; int64 time = 3; }";

  private static final List<String> SHOW_THE_FAILURE =
      List.of(
          "stripe-webhooks",
          "aws-dms",
          "paypal-activity",
          "adyen-webhooks",
          "suffixed-id",
          "connect-jdbc");

  @TempDir Path folder;

  /** A case's folder, its two files, and the settings of each. */
  record Case(String name, String orders, String payments, String ofOrders, String ofPayments) {
    boolean isOnKafka() {
      return name.startsWith("confluent");
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Case> cases() {
    return Stream.concat(hardToDraft(), hardToRead());
  }

  private static Stream<Case> hardToDraft() {
    String debezium = "format: debezium-json, ";
    String maxwell = "format: maxwell-json, time-zone: Asia/Shanghai, ";

    return Stream.of(
        new Case(
            "stripe-webhooks",
            "orders.csv",
            "events.jsonl",
            "",
            "minor-units: by-currency, where: {type: payment_intent.succeeded}, fields: {order: data.object.metadata.order_id, id: data.object.id, amount: data.object.amount_received, currency: data.object.currency, time: created}"),
        new Case(
            "shopify-export",
            "orders_export.csv",
            "orders_export.csv",
            "fields: {id: Name, amount: Total, time: Created at}",
            "fields: {order: Name, amount: Total, time: Paid at}"),
        new Case(
            "aws-dms",
            "orders.jsonl",
            "payments.jsonl",
            "where: {metadata.record-type: data}, fields: {id: data.id, amount: data.amount, time: data.created_at, changed: metadata.timestamp}",
            "where: {data.status: SUCCESS}, fields: {order: data.order_id, id: data.id, amount: data.amount, time: data.updated_at}"),
        new Case(
            "debezium-oracle",
            "orders-schema.jsonl",
            "payments-schema.jsonl",
            debezium + "fields: {id: ID, amount: AMOUNT, time: CREATED_AT}",
            debezium + "fields: {order: ORDER_ID, id: ID, amount: AMOUNT, time: PAID_AT}"),
        new Case(
            "maxwell-one-topic",
            "topic_db.jsonl",
            "topic_db.jsonl",
            maxwell
                + "where: {$envelope.table: order_info}, fields: {id: id, amount: total_amount, time: create_time}",
            maxwell
                + "where: {$envelope.table: payment_info, payment_status: 1602}, fields: {id: id, amount: total_amount, time: callback_time}"),
        new Case(
            "two-stores",
            "orders.csv",
            "payments.csv",
            "fields: {id: [store_id, increment_id], amount: grand_total, time: created_at}",
            "fields: {order: [store_id, order_increment_id], id: txn_id, amount: amount_paid, time: created_at}"));
  }

  private static Stream<Case> hardToRead() {
    String debezium = "format: debezium-json, ";
    String protobuf =
        "format: protobuf, schema-file: event.proto, minor-units: 2, fields: {amount: amount_cents, time: time}";
    String item = "NotificationRequestItem.";
    return Stream.of(
        new Case(
            "wechat-bill",
            "orders.csv",
            "bill.csv",
            "time-zone: Asia/Shanghai",
            "time-zone: Asia/Shanghai, where: {交易状态: SUCCESS}, fields: {order: 商户订单号, id: 微信订单号, amount: 订单金额, time: 交易时间}"),
        new Case(
            "paypal-activity",
            "orders.csv",
            "Download.csv",
            "",
            "where: {Status: Completed, expression: \"Type != 'Payment Refund'\"}, fields: {order: Invoice Number, id: Transaction ID, amount: Gross, time: {expression: \"Date + ' ' + Time + ' ' + TimeZone\"}}"),
        new Case(
            "adyen-webhooks",
            "orders.csv",
            "notifications.jsonl",
            "",
            "records: notificationItems, minor-units: 2, where: {@eventCode: AUTHORISATION, @success: true}, fields: {order: @merchantReference, id: @pspReference, amount: @amount.value, time: @eventDate}"
                .replace("@", item)),
        new Case(
            "suffixed-id",
            "orders.csv",
            "payments.csv",
            "",
            "where: {status: success}, fields: {order: {expression: \"order_id.split('-')[0]\"}}"),
        new Case(
            "escaped-json",
            "orders.jsonl",
            "payments.jsonl",
            "fields: {id: id, amount: totalPrice, time: orderDate}",
            "fields: {order: orderId, id: id, time: paidAt}"),
        new Case(
            "debezium-mongodb",
            "orders.jsonl",
            "payments.jsonl",
            debezium + "fields: {time: created_at}",
            debezium + "fields: {id: _id, time: paid_at}"),
        new Case(
            "connect-jdbc",
            "orders.jsonl",
            "payments.jsonl",
            "fields: {time: created_at}",
            "where: {status: SUCCESS}, fields: {id: id, time: paid_at}"),
        new Case("confluent-json", "orders.jsonl", "payments.jsonl", "", ""),
        new Case("confluent-protobuf", "orders.hex", "payments.hex", protobuf, protobuf));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aWrittenMappingGivesTheAnswer(Case shape) throws IOException {
    String source =
        shape.isOnKafka()
            ? "kafka: {bootstrap-servers: '"
                + TestKafka.shared().bootstrapServers()
                + "', topic: %s}"
            : "files: '%s'";
    Files.writeString(
        config(),
        "orders: {%s, %s}\npayments: {%s, %s}\nwarehouse: {path: w}"
            .formatted(
                source.formatted(source(shape, shape.orders())),
                shape.ofOrders(),
                source.formatted(source(shape, shape.payments())),
                shape.ofPayments()));

    assertThat(answer()).isEqualTo(RIGHT);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theDraftGivesTheAnswer(Case shape) throws IOException {
    List<Object> words =
        new ArrayList<>(
            List.of(
                "init",
                "-o",
                config(),
                source(shape, shape.orders()),
                source(shape, shape.payments())));
    if (shape.isOnKafka()) {
      words.addAll(List.of("--kafka", TestKafka.shared().bootstrapServers()));
    }
    if (shape.orders().endsWith(".hex")) {
      assertThat(Cli.run(words.toArray()).err()).contains("Avro or Protobuf");
      words.addAll(List.of("--schema-file", folder.resolve("event.proto")));
    }
    Cli.ok(words.toArray());

    assertThat(answer()).isEqualTo(RIGHT);
    assertThat(
            new Example(config())
                .lines(
                    "SELECT (SELECT count(*) FROM failed_payments), count(*) FROM orders WHERE outcome = 'payment-failed'"))
        .containsExactly(SHOW_THE_FAILURE.contains(shape.name()) ? "1,1" : "0,0");
  }

  private Path config() {
    return folder.resolve("paylake.yaml");
  }

  /** Returns a file's path, or for a case on Kafka a topic with its lines in Confluent's frame. */
  private String source(Case shape, String name) throws IOException {
    Path file = SharedData.file("../cases/" + shape.name() + "/" + name);
    if (!shape.isOnKafka()) {
      return file.toString();
    }
    Files.writeString(folder.resolve("event.proto"), PROTO);
    String topic = TestKafka.shared().createTopic(shape.name(), 1);
    TestKafka.shared()
        .send(
            Files.readAllLines(file).stream()
                .map(
                    line ->
                        name.endsWith(".hex")
                            ? HexFormat.of().parseHex(line)
                            : ("\0\0\0\0\7" + line).getBytes(UTF_8))
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, value))
                .toList());
    return topic;
  }

  private String answer() {
    Cli.ok("check", "-c", config());
    Cli.ok("run", "--drain", "-c", config());
    Cli.ok("verify", "-c", config());
    return new Example(config()).lines(ANSWER).get(0);
  }
}
