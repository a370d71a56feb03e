package io.paylake.formats;

import static io.paylake.formats.Decoding.POSITION;
import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.config;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.json;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonMessageTest {
  private static final String TIME = "'order_time':" + TEN;
  private static final String GOOD = "{'order_id':'o1'," + TIME + "}";

  @Test
  void defaultFieldsNeedNoSettings() {
    String message =
        "{'order_id':'o1','user_id':5,'amount':12.5,'currency':'ｅur.','x':[{}]," + TIME + "}";
    assertThat(fact(order("", message)))
        .isEqualTo(new Order("o1", "5", 125_000, "EUR", Dimensions.NONE, TEN, Version.EVENT));
    assertThat(
            fact(
                only(
                    decode(
                        topics(""),
                        Input.PAYMENTS,
                        "{'order_id':1,'payment_id':'p','pay_time':" + TEN + "}"))))
        .isEqualTo(new Payment("1", "p", Money.ABSENT, null, Dimensions.NONE, TEN, Version.EVENT));
  }

  @Test
  void badMessagesBetweenGoodOnesAreRejectedWithTheirBytesAndPosition() {
    byte[] cutOff = json("{'order_id':'o2','order_ti");
    byte[] invalidText = json("{'order_id':'o?'," + TIME + "}");
    invalidText[14] = (byte) 0xff;
    byte[] noId = json("{" + TIME + "}");
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));
    List<Reading> readings = new ArrayList<>();
    for (byte[] message : new byte[][] {json(GOOD), null, cutOff, invalidText, noId, json(GOOD)}) {
      decoder.decode(null, message, POSITION, readings::add);
    }

    assertThat(readings).hasSize(6);
    assertThat(fact(readings.get(5))).isEqualTo(fact(readings.get(0)));
    assertThat(readings.get(1)).isEqualTo(new Reading.Filtered(POSITION, Times.NONE));
    List<Reject> rejects = readings.subList(2, 5).stream().map(Decoding::reject).toList();
    assertThat(rejects)
        .extracting(Reject::reason)
        .containsExactly("malformed", "malformed", "missing-field");
    assertThat(rejects).extracting(Reject::position).containsOnly(POSITION);
    assertThat(rejects)
        .extracting(Reject::raw)
        .containsExactly(
            ByteBuffer.wrap(cutOff), ByteBuffer.wrap(invalidText), ByteBuffer.wrap(noId));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{} {}", "{}x", "7", "[1]", " ", "{'order_id':1,'order_id':2}", "{'a':1,}"})
  void whatIsNotOneObjectIsMalformedAndLeavesNoTraceInTheNext(String message) {
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));
    assertThat(reject(only(decode(decoder, json(message)))).reason()).isEqualTo("malformed");
    assertThat(fact(only(decode(decoder, json(GOOD + "\r\n")))).orderId()).isEqualTo("o1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'007'",
        "7",
        "9223372036854775809",
        "1234567890123456789",
        "' a'",
        "'订单😀'",
        "'1e55'"
      })
  void idsAreKeptAsTheyAreSpelt(String id) {
    assertThat(fact(order("", "{'order_id':" + id + "," + TIME + "}")).orderId())
        .isEqualTo(id.replace("'", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"'1.23457E+18'", "1.2345678E7", "{'a':1}", "'\\ud800'"})
  void idsThatCouldCollideAreRejected(String id) {
    assertThat(reject(order("", "{'order_id':" + id + "," + TIME + "}")).reason())
        .isEqualTo("bad-id");
  }

  @Test
  void eachObjectOfAListIsARow() {
    String padding = "x".repeat(20_000);
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));
    decode(decoder, json(GOOD + "  "));
    List<Reading> readings =
        decode(decoder, json("[" + GOOD + ", {'pad':'" + padding + "'} ,{'a':[]}," + GOOD + "]"));
    assertThat(readings).hasSize(4);
    assertThat(reject(readings.get(2)).raw()).isEqualTo(ByteBuffer.wrap(json("{'a':[]}")));
    assertThat(fact(readings.get(3)).orderId()).isEqualTo("o1");
  }

  @Test
  void pathsReachNestedFieldsAndNamesWithDots() {
    String settings = "fields: {id: o.id}, dimensions: {state: a.b.c, city: a.city, zip: a.zip}";
    assertThat(
            fact(order(
                    settings,
                    "{'o':{'id':1},'a':{'b.c':'BY','city':null,'zip':80331}," + TIME + "}"))
                .dimensions())
        .isEqualTo(Dimensions.of("BY", null, "80331"));
  }

  @Test
  void theKeyAndTheTimestampCanBeFields() {
    List<Reading> readings = new ArrayList<>();
    MessageDecoder.create(
            topics("fields: {id: $key, time: $timestamp}"),
            topics("fields: {id: $key, time: $timestamp}").firstBlock(Input.ORDERS))
        .decode(json("k1"), json("{}"), POSITION, readings::add);
    MessageDecoder.create(
            topics("fields: {id: $key.id}"),
            topics("fields: {id: $key.id}").firstBlock(Input.ORDERS))
        .decode(json("{'id':42}"), json(GOOD), POSITION, readings::add);
    assertThat(fact(readings.get(0)).orderId()).isEqualTo("k1");
    assertThat(fact(readings.get(0)).time()).isEqualTo(POSITION.sourceTime());
    assertThat(fact(readings.get(1)).orderId()).isEqualTo("42");
  }

  @Test
  void whereNeedsEveryFieldToMatchAndAnEmptyValueMatchesNone() {
    String settings = "where: {status: [A, B], test: false, deleted: ''}";
    String start = "{'order_id':1," + TIME + ",";
    assertThat(order(settings, start + "'status':'B','test':false}"))
        .isInstanceOf(Reading.Usable.class);
    assertThat(order(settings, start + "'status':'C','test':false}"))
        .isInstanceOf(Reading.Filtered.class);
    assertThat(order(settings, start + "'status':'A','test':false,'deleted':1}"))
        .isInstanceOf(Reading.Filtered.class);
    assertThat(order(settings, "{'order_time':'junk'}")).isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void markersCarryTheirTimeEvenWhenTheyAreNoRecord() {
    String marks = "watermark: {strategy: punctuated, marker: {kind: [tick, last]}}";
    assertThat(order(marks, "{'kind':'tick'," + TIME + "}"))
        .isEqualTo(new Reading.Filtered(POSITION, TEN));
    assertThat(order(marks + ", where: {kind: new}", "{'kind':'last','order_id':1," + TIME + "}"))
        .isEqualTo(new Reading.Filtered(POSITION, TEN));
    assertThat(
            ((Reading.Usable) order(marks, "{'kind':'last','order_id':1," + TIME + "}")).marker())
        .isTrue();
    assertThat(((Reading.Usable) order(marks, GOOD)).marker()).isFalse();
    assertThat(reject(order(marks, "{'kind':'tick','order_time':'2099-01-01 00:00'}")).reason())
        .isEqualTo("future-time");
  }

  @Test
  void aRowWithNoPaymentTimeIsFilteredOnlyWhereBothInputsShareTheTopic() {
    String source = "{kafka: {bootstrap-servers: 'localhost:9', topic: all}}";
    Config shared = config("orders: " + source + "\npayments: " + source);
    assertThat(only(decode(shared, Input.PAYMENTS, GOOD))).isInstanceOf(Reading.Filtered.class);
    assertThat(reject(only(decode(topics(""), Input.PAYMENTS, GOOD))).detail())
        .contains("payments.fields.time");
  }

  @Test
  void fullyPaidNeedsAmounts() {
    Config config =
        config("orders: {files: o, format: json}\npayments: {files: p}\npaid-when: fully-paid");
    assertThat(reject(only(decode(config, Input.ORDERS, GOOD))).field()).isEqualTo("amount");
  }

  @Test
  void nullValuesAFixedCurrencyAndAnEncodingApply() {
    Config config = topics("null-values: [无], currency: cny, encoding: GBK, dimensions: [a, b]");
    byte[] message =
        "{\"order_id\":1,\"a\":\"无\",\"b\":\"上海\",\"order_time\":1772359200}"
            .getBytes(Charset.forName("GBK"));
    assertThat(
            fact(
                only(
                    decode(
                        MessageDecoder.create(config, config.firstBlock(Input.ORDERS)), message))))
        .isEqualTo(
            new Order(
                "1", null, Money.ABSENT, "CNY", Dimensions.of(null, "上海"), TEN, Version.EVENT));
  }

  @Test
  void recordsPastALimitAreRejected() {
    String deep = "{'a':" + "[".repeat(200) + "]".repeat(200) + "}";
    assertThat(reject(order("", deep)).reason()).isEqualTo("too-large");
    assertThat(reject(order("", "{'order_id':'" + "x".repeat(513) + "'," + TIME + "}")).detail())
        .contains("512");
    Reject huge = reject(order("", "{'a':'" + "x".repeat(17 << 20) + "'}"));
    assertThat(huge.reason()).isEqualTo("too-large");
    assertThat(huge.raw().remaining()).isEqualTo(64 << 10);
  }

  @Test
  void aDimensionTakesAnyNumberOfValuesAndAllocatesEachOnce() {
    MessageDecoder decoder =
        MessageDecoder.create(
            topics("dimensions: [d], max-dimension-values: 2"),
            topics("dimensions: [d], max-dimension-values: 2").firstBlock(Input.ORDERS));
    List<Reading> readings = new ArrayList<>();
    for (String value : List.of("Aa", "BB", "c", "Aa")) {
      readings.addAll(decode(decoder, json("{'order_id':1,'d':'" + value + "'," + TIME + "}")));
    }
    assertThat(fact(readings.get(1)).dimensions().get(0)).isEqualTo("BB");
    assertThat(fact(readings.get(2)).dimensions().get(0)).isEqualTo("c");
    assertThat(fact(readings.get(3)).dimensions().get(0))
        .isSameAs(fact(readings.get(0)).dimensions().get(0));
  }
}
