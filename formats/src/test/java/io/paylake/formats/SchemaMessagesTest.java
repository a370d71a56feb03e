package io.paylake.formats;

import static io.paylake.formats.AvroRecords.ORDER;
import static io.paylake.formats.AvroRecords.bare;
import static io.paylake.formats.AvroRecords.framed;
import static io.paylake.formats.AvroRecords.record;
import static io.paylake.formats.AvroRecords.schema;
import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Messages whose schema comes from a file or a registry. */
class SchemaMessagesTest {
  private static final GenericRecord RECORD = AvroRecords.order("o1", TEN);
  private static final Order EXPECTED =
      new Order("o1", "5", 79_000, "EUR", Dimensions.of("北"), TEN, Version.EVENT);
  private static final String REGION = "dimensions: {region: tags.region}";

  private final Map<String, String> answers = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger throttled = new AtomicInteger();
  private volatile boolean down;
  private volatile boolean strictSubjects;
  private HttpServer registry;

  @BeforeEach
  void startRegistry() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext("/", this::answer);
    registry.start();
    register("/schemas/ids/1", ORDER.toString(), "");
  }

  @AfterEach
  void stopRegistry() {
    registry.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String asked =
        exchange.getRequestURI().getPath()
            + Optional.ofNullable(exchange.getRequestURI().getQuery())
                .map(query -> "?" + query)
                .orElse("");
    String path =
        answers.containsKey(asked) || strictSubjects ? asked : exchange.getRequestURI().getPath();
    requests.add(path);
    exchange.getResponseHeaders().add("Retry-After", "0");
    boolean known =
        "Basic bWU6czNjcmV0".equals(exchange.getRequestHeaders().getFirst("Authorization"));
    String missing =
        "{\"error_code\":"
            + (path.startsWith("/schemas/") ? 40403 : path.startsWith("/subjects/") ? 40401 : 404)
            + "}";
    byte[] body = answers.getOrDefault(path, missing).getBytes(UTF_8);
    exchange.sendResponseHeaders(
        throttled.getAndDecrement() > 0
            ? 429
            : down ? 503 : !known ? 401 : answers.containsKey(path) ? 200 : 404,
        body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private void register(String path, String schema, String more) {
    answers.put(
        path,
        ("{'schema':'" + schema.replaceAll("[\"']", "\\\\'").replace("\n", " ") + "'" + more + "}")
            .replace('\'', '"'));
  }

  private MessageDecoder decoder(String settings, String path, String password) {
    String url = "http://127.0.0.1:" + registry.getAddress().getPort() + path;
    String at =
        ", schema-registry: {url: '%s', username: me, password: %s}".formatted(url, password);
    return MessageDecoder.create(
        topics(settings + at), topics(settings + at).firstBlock(Input.ORDERS));
  }

  private MessageDecoder decoder() {
    return decoder("format: avro, " + REGION, "/", "s3cret");
  }

  @Test
  void aSchemaFileReadsBareRecordsAndRefusesFramedOnes(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("order.avsc"), ORDER.toString());
    MessageDecoder decoder =
        MessageDecoder.create(
            topics("format: avro, schema-file: " + file + ", " + REGION),
            topics("format: avro, schema-file: " + file + ", " + REGION).firstBlock(Input.ORDERS));
    assertThat(reject(only(decode(decoder, framed(1, RECORD)))).detail())
        .contains("orders.schema-registry");
    assertThat(fact(only(decode(decoder, bare(RECORD))))).isEqualTo(EXPECTED);
  }

  @Test
  void eachVersionOfASchemaIsFetchedOnceAndReadByName() {
    Schema evolved =
        schema(
            """
            {'type':'record','name':'Order','fields':[
              {'name':'placed','aliases':['order_time'],'type':{'type':'long','logicalType':'local-timestamp-millis'}},
              {'name':'amount','type':'float'}, {'name':'order_id','type':'int'}]}
            """);
    register("/schemas/ids/2", evolved.toString(), "");
    MessageDecoder decoder = decoder();
    for (int round = 0; round < 2; round++) {
      assertThat(fact(only(decode(decoder, framed(1, RECORD))))).isEqualTo(EXPECTED);
      assertThat(fact(only(decode(decoder, framed(2, record(evolved, TEN, 7.9f, -3))))))
          .isEqualTo(new Order("-3", null, 79_000, null, Dimensions.NONE, TEN, Version.EVENT));
    }
    assertThat(requests).containsExactly("/schemas/ids/1", "/schemas/ids/2");
  }

  @Test
  void anOutageStallsAndThenTheSameMessageIsRead() {
    MessageDecoder decoder = decoder();
    down = true;
    assertThatThrownBy(() -> decode(decoder, framed(1, RECORD)))
        .isInstanceOf(PaylakeException.class)
        .hasMessageContaining("503");
    down = false;
    assertThat(fact(only(decode(decoder, framed(1, RECORD))))).isEqualTo(EXPECTED);
    registry.stop(0);
    assertThatThrownBy(() -> decode(decoder, framed(2, RECORD)))
        .hasMessageContaining("cannot be reached");
  }

  @Test
  void aWrongAddressOrPasswordRejectsNothing() {
    assertThatThrownBy(() -> decode(decoder("format: avro", "/other", "s3cret"), framed(1, RECORD)))
        .hasMessageContaining("address");
    assertThatThrownBy(() -> decode(decoder("format: avro", "", "wr0ng"), framed(1, RECORD)))
        .hasMessageContaining("credentials")
        .hasMessageNotContaining("wr0ng");
  }

  @Test
  void aRecordOfAnUnknownOrForeignSchemaIsRejected() {
    register("/schemas/ids/3", "message M {}", ",'schemaType':'PROTOBUF'");
    assertThat(reject(only(decode(decoder(), framed(9, RECORD)))).reason())
        .isEqualTo("unknown-schema");
    assertThat(reject(only(decode(decoder(), framed(3, RECORD)))).detail()).contains("PROTOBUF");
    assertThat(reject(only(decode(decoder(), Decoding.json("{'a':1}")))).reason())
        .isEqualTo("malformed");
  }

  @Test
  void debeziumsEnvelopeMayReferToItsRowsSchema() {
    String row =
        "{'type':'record','name':'Row','fields':[{'name':'order_id','type':'long'},"
            + "{'name':'order_time','type':{'type':'long','connect.name':'io.debezium.time.Timestamp'}}]}";
    String envelope =
        "{'type':'record','name':'Envelope','fields':[{'name':'before','type':['null',%s]},"
            + "{'name':'after','type':['null','Row']},{'name':'op','type':'string'}]}";
    register("/subjects/row/versions/4", row, "");
    register(
        "/schemas/ids/5",
        envelope.formatted("'Row'"),
        ",'references':[{'name':'Row','subject':'row','version':4}]");
    Schema whole = schema(envelope.formatted(row));
    GenericRecord after = record(schema(row), 7L, TEN + 8 * Times.HOUR);
    MessageDecoder decoder =
        decoder("format: debezium-avro, time-zone: Asia/Shanghai", "", "s3cret");

    assertThat(fact(only(decode(decoder, framed(5, record(whole, null, after, "c"))))).time())
        .isEqualTo(TEN);
    assertThat(
            fact(only(decode(decoder, framed(5, record(whole, after, after, "u")))))
                .version()
                .kind())
        .isEqualTo(Version.Kind.UPDATE);
  }

  @Test
  void debeziumsConnectTimestampIsTheSameLocalTimeAsInJson() {
    String type = "org.apache.kafka.connect.data.Timestamp";
    String row =
        "{'type':'record','name':'Row','fields':[{'name':'order_id','type':'long'},"
            + "{'name':'order_time','type':{'type':'long','logicalType':'timestamp-millis','connect.name':'"
            + type
            + "'}}]}";
    String envelope =
        "{'type':'record','name':'Envelope','fields':[{'name':'after','type':"
            + row
            + "},{'name':'op','type':'string'}]}";
    register("/schemas/ids/5", envelope, "");
    long clock = TEN + 8 * Times.HOUR;

    Reading avro =
        only(
            decode(
                decoder("format: debezium-avro, time-zone: Asia/Shanghai", "", "s3cret"),
                framed(5, record(schema(envelope), record(schema(row), 7L, clock), "c"))));
    Reading json =
        Decoding.order(
            "format: debezium-json, time-zone: Asia/Shanghai",
            "{'schema':{'fields':[{'field':'after','fields':[{'field':'order_time','name':'%s'}]}]},'payload':{'op':'c','after':{'order_id':7,'order_time':%d}}}"
                .formatted(type, clock));

    assertThat(fact(avro).time()).isEqualTo(TEN);
    assertThat(avro).isEqualTo(json);
  }

  @Test
  void theTopicsSubjectFindsItsContextAndASoftDeletedReferenceThere() throws IOException {
    String money =
        "syntax = 'proto3'; package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }";
    register("/subjects/:.eu:cash/versions/2?deleted=true", money, "");
    register(
        "/schemas/ids/1?subject=topic-value",
        ProtobufRecords.SCHEMA.replace("google/type/money", "cash"),
        ",'schemaType':'PROTOBUF','subject':':.eu:topic-value','references':[{'name':'cash.proto','subject':'cash','version':2}]");

    assertThat(
            fact(
                only(
                    decode(
                        decoder(ProtobufRecords.MAPPING, "", "s3cret"),
                        ProtobufRecords.framed(1, ProtobufRecords.FULL)))))
        .isEqualTo(ProtobufMessageTest.FULL);
  }

  @Test
  void aRegistryThatLooksInTheSubjectAloneIsAskedWithoutIt() {
    strictSubjects = true;

    assertThat(fact(only(decode(decoder(), framed(1, RECORD))))).isEqualTo(EXPECTED);
  }

  @Test
  void aSchemaMayBeNamedInAHeaderAndItsRejectKeepsTheName() {
    var guid = new UUID(1, 2);
    byte[] header = ByteBuffer.allocate(17).put((byte) 1).putLong(1).putLong(2).array();
    var message = new KafkaMessage(null, bare(RECORD), header, Decoding.POSITION);
    List<Reading> readings = new ArrayList<>();

    decoder().decode(message, readings::add);
    register("/schemas/guids/" + guid, ORDER.toString(), "");
    decoder().decode(message, readings::add);

    assertThat(reject(readings.get(0)).detail()).contains(guid.toString());
    assertThat(fact(readings.get(1))).isEqualTo(EXPECTED);
    assertThat(fact(only(decode(decoder(), reject(readings.get(0)).raw().array()))))
        .isEqualTo(EXPECTED);
  }

  @Test
  void aThrottledRequestIsTriedAgain() {
    throttled.set(3);

    assertThat(fact(only(decode(decoder(), framed(1, RECORD))))).isEqualTo(EXPECTED);
    assertThat(requests).hasSize(4);
  }

  @Test
  void anUnknownIdIsNotAskedForWithEachRecord() {
    MessageDecoder decoder = decoder();
    for (int round = 0; round < 100; round++) {
      assertThat(reject(only(decode(decoder, framed(9, RECORD)))).reason())
          .isEqualTo("unknown-schema");
    }
    assertThat(requests).hasSize(2);
  }

  @Test
  void aReferenceThatIsGoneForGoodRejectsTheRecord() {
    register(
        "/schemas/ids/6", "'Row'", ",'references':[{'name':'Row','subject':'gone','version':1}]");

    assertThat(reject(only(decode(decoder(), framed(6, RECORD)))).detail())
        .contains("subject gone");
  }
}
