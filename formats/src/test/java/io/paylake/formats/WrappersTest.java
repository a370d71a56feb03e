package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.facts;
import static io.paylake.formats.Decoding.files;
import static io.paylake.formats.Decoding.json;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.read;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrappersTest {
  private static final String ROW = "{'order_id':7,'amount':7.9,'order_time':1772359200}";
  private static final Order ORDER =
      new Order("7", null, 79_000, null, Dimensions.NONE, TEN, Version.EVENT);
  private static final String CONNECT =
      "{'schema':{'type':'struct','fields':[{'field':'amount','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},"
          + "{'field':'order_time','name':'%s'}]},'payload':{'order_id':7,'amount':'AxY=','order_time':1772359200000}}";

  @TempDir Path folder;

  private static String escaped(String json) {
    return "'" + json.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  @Test
  void jsonInAStringIsTheObjectItself() {
    assertThat(fact(order("", escaped(ROW)))).isEqualTo(ORDER);
    assertThat(fact(order("", "{'schema':{'type':'string'},'payload':" + escaped(ROW) + "}")))
        .isEqualTo(ORDER);
    String fields = "fields: {id: a.b.order_id, amount: a.b.amount, time: a.b.order_time}";
    assertThat(fact(order(fields, "{'a':" + escaped("{'b':" + escaped(ROW) + "}") + "}")))
        .isEqualTo(ORDER);
    assertThat(reject(order(fields, "{'a':" + escaped("{'b':{'order_id':7,") + "}")).detail())
        .contains("In the text of a");
  }

  @Test
  void connectsSchemaGivesTheTypes() {
    String zone = "time-zone: Asia/Shanghai";
    MessageDecoder decoder =
        MessageDecoder.create(topics(zone), topics(zone).firstBlock(Input.ORDERS));
    String instant = CONNECT.formatted("org.apache.kafka.connect.data.Timestamp");

    for (String message :
        List.of(instant, instant, ROW, instant, "{'payload':" + ROW + ",'schema':null}")) {
      assertThat(fact(only(decode(decoder, json(message))))).isEqualTo(ORDER);
    }
    assertThat(
            fact(only(decode(decoder, json(CONNECT.formatted("io.debezium.time.Timestamp")))))
                .time())
        .isEqualTo(TEN - 8 * Times.HOUR);
    assertThat(only(decode(decoder, json("{'schema':null,'payload':null}"))))
        .isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void aMappingOrAMessageWithAPayloadOfItsOwnIsLeftAlone() {
    assertThat(
            fact(order(
                    "fields: {id: payload.order_id, time: payload.order_time}",
                    CONNECT.formatted("x")))
                .time())
        .isEqualTo(TEN);
    assertThat(fact(order("", "{'schema':{},'payload':{'order_id':8}," + ROW.substring(1))))
        .isEqualTo(ORDER);
  }

  @Test
  void aBase64AmountWithNoSchemaAsksForItsScale() {
    String row = ROW.replace("7.9", "'AxY='");

    assertThat(reject(order("", row)).detail())
        .contains("decimal-scale")
        .doesNotContain("null-values");
    assertThat(fact(order("format: json, decimal-scale: 2", row))).isEqualTo(ORDER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'order_id':{'scale':0,'value':'Bw=='},'amount':{'value':'AxY=','scale':2},'order_time':1772359200}",
        "{'order_id':{'$numberLong':'7'},'amount':{'$numberDecimal':'7.900'},'order_time':{'$date':1772359200000}}",
        "{'order_id':{'$oid':'7'},'amount':{'$numberDouble':'7.9'},'order_time':{'$date':{'$numberLong':'1772359200000'}}}",
        "{'order_id':{'value':7},'amount':{'units':'7','nanos':900000000},'order_time':{'$date':'2026-03-01T10:00:00Z'}}"
      })
  void aWrappedValueIsOneValue(String row) {
    assertThat(fact(order("", row))).isEqualTo(ORDER);
    Fact changed = fact(order("format: debezium-json", "{'op':'c','after':" + escaped(row) + "}"));
    assertThat(changed.withVersion(Version.EVENT)).isEqualTo(ORDER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'scale':2,'value':'1250'}",
        "{'scale':2,'value':'+125'}",
        "{'units':12,'cents':50}",
        "{'units':12,'nanos':'x'}"
      })
  void anObjectOfNoKnownFormIsNotTakenForAValue(String amount) {
    assertThat(reject(order("", ROW.replace("7.9", amount))).detail())
        .contains("Name a field in it");
  }

  @Test
  void confluentsFrameBeforeJsonIsPassedOver() {
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));

    assertThat(
            fact(only(decode(decoder, ArrayUtils.addAll(new byte[] {0, 0, 0, 1, 44}, json(ROW))))))
        .isEqualTo(ORDER);
    assertThat(
            reject(only(decode(decoder, AvroRecords.framed(1, AvroRecords.order("o", TEN)))))
                .detail())
        .contains("avro or protobuf");
  }

  @Test
  void eachItemOfAListIsARecordAndItsRejectHoldsNoOther() {
    String settings = "records: body.items, where: {$envelope.live: 'true'}";
    String items = "{'items':[" + ROW + "," + ROW.replace("order_id", "no") + "]}";

    for (String body : List.of(items, escaped(items))) {
      List<Reading> readings =
          decode(topics(settings), Input.ORDERS, "{'body':" + body + ",'live':true}");

      assertThat(readings).hasSize(2);
      assertThat(fact(readings.get(0))).isEqualTo(ORDER);
      assertThat(
              fact(
                  only(
                      RejectDecoder.create(topics(settings + ", fields: {id: no}"))
                          .decode(reject(readings.get(1))))))
          .isEqualTo(ORDER);
    }
    assertThat(order(settings, "{'body':{'items':[]}}")).isInstanceOf(Reading.Filtered.class);
    assertThat(
            decode(
                topics("records: all"),
                Input.ORDERS,
                "{'all':[null," + escaped(ROW) + ",[1]," + ROW + "]}"))
        .map(Reading::fact)
        .containsExactly(null, ORDER, null, ORDER);
    assertThat(fact(order("records: one", "{'one':" + ROW + "}"))).isEqualTo(ORDER);
    assertThat(reject(order(settings, ROW)).detail()).contains("no list \"body.items\"");
  }

  @Test
  void aFilesListMayBeLongerThanAnyRecordAndItsEnvelopeMayFollowIt() throws IOException {
    String padded = ROW.replace("}", ",'note':'" + "x".repeat(100_000) + "'}");
    String page =
        "{'tags':[1],'result':{'data':["
            + String.join(",", Collections.nCopies(170, padded))
            + "],'n':1},'shop':'%s'}";
    Path file =
        Files.write(
            folder.resolve("o.json"),
            json(
                page.formatted("a")
                    + "\n{'result':{'data':[]}}\n{'result':{'data':["
                    + ROW
                    + "]},'shop':'b'}"));

    List<Fact> orders =
        facts(
            read(
                files("records: result.data, dimensions: {shop: $envelope.shop}"),
                Input.ORDERS,
                file));

    assertThat(orders).hasSize(171).allMatch(order -> order.amount() == 79_000);
    assertThat(orders).map(order -> order.dimensions().get(0)).startsWith("a").endsWith("a", "b");
  }

  @Test
  void aFileWithoutTheNamedListIsRefused() throws IOException {
    Path file = Files.write(folder.resolve("o.json"), json("{\n'data':[" + ROW + "]}"));

    assertThatThrownBy(() -> read(files("records: rows"), Input.ORDERS, file))
        .hasMessageContaining("no list \"rows\"");
  }

  @Test
  void aSmallFileOfOtherEventsIsFilteredWhateverListsThoseHave() throws IOException {
    Path file =
        Files.write(folder.resolve("o.jsonl"), json("{'cart':1,'items':[{'sku':1}]}\n".repeat(2)));

    assertThat(read(files("where: {kind: order}"), Input.ORDERS, file))
        .hasSize(2)
        .hasOnlyElementsOfType(Reading.Filtered.class);
    assertThat(read(files("records: data, where: {kind: order}"), Input.ORDERS, file))
        .hasSize(2)
        .hasOnlyElementsOfType(Reading.Rejected.class);
  }
}
