package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.json;
import static io.paylake.formats.Decoding.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.Reading;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any bytes give records or rejects, and leave nothing behind that changes the next message. */
@Timeout(120)
class FuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 5_000);
  private static final String ROW =
      "{'order_id':'o1','amount':%s,'currency':'EUR','order_time':'2026-03-01T18:00:00.5+08:00'}";
  private static final String CSV = "o1,\"EUR 1,234.50\",\"Mar 1, 2026 9:05 PM\"";
  private static final Map<String, String> SEEDS =
      Map.of(
          "json",
          "["
              + ROW.formatted("1.5e2")
              + ",{'order_id':2,'order_time':1772359200.5,'amount':'(1.234,5 €)'}]",
          "csv, columns: [order_id, amount, order_time]",
          CSV,
          "debezium-json",
          "{'schema':{'fields':[{'field':'after','fields':[{'field':'amount','name':'org.apache.kafka.connect.data.Decimal',"
              + "'parameters':{'scale':'2'}},{'field':'order_time','name':'io.debezium.time.Timestamp'}]}]},"
              + "'payload':{'op':'u','before':{},'after':{'order_id':1,'amount':'AxY=','order_time':1772359200000}}}",
          "json, records: a.items, fields: {id: {expression: \"json(meta).id + '/' + ref.split('-')[1]\"}}, where: {expression: \"row['$envelope.live'] != 'no'\"}",
          "{'live':'yes','a':'{\\'items\\':[{\\'meta\\':\\'{\\\\\\'id\\\\\\':\\\\\\'x\\\\\\'}\\',\\'ref\\':\\'a-b\\',\\'order_time\\':\\'２０２６-03-01 10:00 PDT\\'}]}'}",
          "json, dimensions: {d: a.b}",
          "{'schema':{'fields':[{'field':'a','fields':[{'field':'b','name':'io.debezium.time.Date'}]}]},'payload':{'a':{'b':9},'order_id':{'scale':0,'value':'Bw=='},"
              + "'amount':{'units':-7,'nanos':-5},'user_id':{'$oid':'u'},'order_time':{'$date':{'$numberLong':'1772359200000'}}}}",
          "canal-json",
          "{'data':["
              + ROW.formatted("'1'")
              + "],'old':[{'order_time':null}],'isDdl':false,'type':'UPDATE'}",
          "maxwell-json",
          "{'database':'d','type':'insert','data':" + ROW.formatted(1) + "}");
  private static final List<String> PIECES =
      List.of(
          "\"",
          "{",
          "}",
          "[",
          "]",
          ",",
          ":",
          "\n",
          "\r",
          "\\",
          "\\ud800",
          "null",
          "NaN",
          "-",
          ".",
          " ",
          "0",
          "e999999999",
          "9".repeat(25),
          "😀",
          "\uFEFF",
          "[]",
          "{}");

  @TempDir private Path folder;

  private static byte[] mutate(byte[] seed, Random random) {
    byte[] bytes = seed;
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int start = random.nextInt(bytes.length + 1);
      int end =
          Math.min(
              bytes.length, start + (random.nextInt(20) == 0 ? bytes.length : random.nextInt(3)));
      byte[] piece = new byte[random.nextInt(6)];
      random.nextBytes(piece);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(bytes, 0, start);
      out.writeBytes(
          random.nextInt(3) == 0
              ? piece
              : PIECES.get(random.nextInt(PIECES.size())).getBytes(UTF_8));
      out.write(bytes, end, bytes.length - end);
      bytes = out.toByteArray();
    }
    return bytes;
  }

  private static void fuzz(Config config, byte[] seed) {
    MessageDecoder decoder = MessageDecoder.create(config, config.firstBlock(Input.ORDERS));
    List<Reading> expected = decode(decoder, seed);
    assertThat(expected).hasOnlyElementsOfType(Reading.Usable.class);
    Random random = new Random(seed.length);
    for (int round = 0; round < ROUNDS; round++) {
      byte[] message = mutate(seed, random);
      String shown = Base64.getEncoder().encodeToString(message);
      assertThat(decode(decoder, message)).as(shown).isNotEmpty();
      assertThat(decode(decoder, seed)).as("after " + shown).isEqualTo(expected);
    }
  }

  @Test
  void textMessages() {
    SEEDS.forEach((format, seed) -> fuzz(topics("format: " + format), json(seed)));
  }

  @Test
  void avroMessages() throws IOException {
    Path schema = Files.writeString(folder.resolve("order.avsc"), AvroRecords.ORDER.toString());
    fuzz(
        topics("format: avro, dimensions: {r: tags.region}, schema-file: " + schema),
        AvroRecords.bare(AvroRecords.order("o1", TEN)));
  }

  @Test
  void protobufMessages() throws IOException {
    Path schema = Files.writeString(folder.resolve("order.proto"), ProtobufRecords.SCHEMA);
    fuzz(
        topics(ProtobufRecords.MAPPING + ", schema-file: " + schema),
        ProtobufRecords.framed(1, ProtobufRecords.FULL));
  }

  @Test
  void protobufSchemasAreReadOrRefused() throws IOException {
    var random = new Random(1);
    int read = 0;
    for (int round = 0; round < ROUNDS / 20; round++) {
      boolean text = round % 2 == 0;
      byte[] seed =
          text ? ProtobufRecords.SCHEMA.getBytes(UTF_8) : ProtobufRecords.compiled().toByteArray();
      Path schema =
          Files.write(
              folder.resolve(text ? "order.proto" : "order.desc"),
              random.nextBoolean() ? mutate(seed, random) : flip(seed, random));
      Config config = topics(ProtobufRecords.MAPPING + ", schema-file: " + schema);
      try {
        assertThat(
                decode(
                    MessageDecoder.create(config, config.firstBlock(Input.ORDERS)),
                    ProtobufRecords.framed(1, ProtobufRecords.FULL)))
            .hasSize(1);
        read++;
      } catch (ConfigException refused) {
        assertThat(refused).hasMessageContaining("order.");
      }
    }
    assertThat(read).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"o.csv", "o.jsonl", "o.json", "listed.json"})
  void textFiles(String name) throws IOException {
    String row = ROW.formatted(1);
    byte[] seed =
        json(
            switch (name) {
              case "o.csv" ->
                  "order_id,amount,order_time\n" + (CSV + "\n").repeat(4) + "`o1,,\nTotal,4\n";
              case "o.jsonl" -> (row + "\n").repeat(4);
              case "o.json" -> "[" + row + ",\n" + row + "]";
              default ->
                  "[{'a':[1],'b':{'data':["
                      + row
                      + ",\n"
                      + row
                      + "],'c':{}},'d':2},{'b':{'data':[]}}]";
            });
    fuzzFile(
        Decoding.files(name.startsWith("listed") ? "records: b.data" : ""),
        name,
        random -> mutate(seed, random));
  }

  @ParameterizedTest
  @ValueSource(strings = {"o.xlsx", "o.xls"})
  void workbooks(String name) throws IOException {
    List<Object> row = List.of("o1", 7.9, LocalDateTime.parse("2026-03-01T10:00"));
    byte[] seed =
        Files.readAllBytes(
            Workbooks.write(
                folder.resolve(name),
                Map.of("Orders", List.of(List.of("order_id", "amount", "order_time"), row, row))));
    fuzzFile(Decoding.files(""), name, random -> flip(seed, random));
  }

  /** Changes a few bytes in place, since a binary file of another length fails at once. */
  private static byte[] flip(byte[] seed, Random random) {
    byte[] bytes = seed.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    }
    return bytes;
  }

  /** A file gives the same readings twice, or is refused by its name. */
  private void fuzzFile(Config config, String name, Function<Random, byte[]> contents)
      throws IOException {
    var random = new Random(name.hashCode());
    int read = 0;
    for (int round = 0; round < ROUNDS / 20; round++) {
      Path file = Files.write(folder.resolve(name), contents.apply(random));
      try {
        assertThat(Decoding.read(config, Input.ORDERS, file))
            .isEqualTo(Decoding.read(config, Input.ORDERS, file));
        read++;
      } catch (PaylakeException refused) {
        assertThat(refused).hasMessageContaining(name);
      }
    }
    assertThat(read).isPositive();
  }
}
