package io.paylake.formats;

import static io.paylake.formats.Decoding.at;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.facts;
import static io.paylake.formats.Decoding.files;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Reject;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  private static final String HEADER = "order_id,amount,city,order_time,note\n";
  private static final String FIRST = "007,1234.00,上海,2026-03-04 09:05:00,\n";
  private static final String SECOND = "7,7.90,,2026-03-13 21:00:00,gift\n";
  private static final String CSV = HEADER + FIRST + SECOND;
  private static final String JSON =
      """
      {"order_id":"007","amount":1234,"city":"上海","order_time":"2026-03-04T09:05:00Z"}
      {"order_id":7,"amount":7.90,"order_time":1773435600}
      """;
  private static final List<Fact> CLEAN =
      List.of(
          new Order(
              "007",
              null,
              12_340_000,
              null,
              Dimensions.of("上海"),
              at("2026-03-04T09:05:00Z"),
              Decoding.EXPORTED),
          new Order(
              "7",
              null,
              79_000,
              null,
              Dimensions.NONE,
              at("2026-03-13T21:00:00Z"),
              Decoding.EXPORTED));

  @TempDir private Path folder;

  private List<Reading> read(String name, byte[] content, String settings) throws IOException {
    Path file = Files.write(folder.resolve(name), content);
    return Decoding.read(files("dimensions: [city], " + settings), Input.ORDERS, file);
  }

  private List<Reading> csv(String text) throws IOException {
    return read("o.csv", text.getBytes(UTF_8), "");
  }

  static Stream<String> savedAgain() {
    return Stream.of(
        CSV,
        "\uFEFF" + CSV.replace("\n", "\r\n"),
        CSV.replace('\n', '\r').strip(),
        CSV.replace(',', '\t'),
        "sep=;\n" + CSV.replace(',', ';').replace('.', ','),
        CSV.replace(",", " , "),
        CSV.replace(",", ", ").replace("上海", "\"上海\""),
        CSV.replace(HEADER, " Order ID,AMOUNT ,City,order time,Note\n"),
        "Orders, March 2026\n\"Exported by; the shop\",,,\n\n" + CSV,
        HEADER + "\n" + FIRST + ",,,,\n" + SECOND + "\n\n",
        CSV.replace("gift", "\"a \"\"gift\"\",\r\n\nwrapped\""),
        CSV.replace("上海", " \"上海\" ").replace("gift", " \"two\nlines\""),
        CSV.replace("gift", "5\" disk").replace("00,\n", "00\n"),
        CSV.replace("\n", ",\n"),
        CSV.replace("007", "=\"007\"").replace(",,", ",NULL,"),
        CSV.replace("1234.00", "\"$1,234\"").replace("7.90", "$7.90"),
        CSV.replace("2026-03-04 09:05:00", "2026/3/4 9:05"),
        CSV.replace("2026-03-04", "04/03/2026").replace("2026-03-13", "13/03/2026"),
        CSV.replace("2026-03-04 09:05:00", "3/4/26 9:05 AM")
            .replace("2026-03-13 21:00:00", "3/13/26 9:00 PM"));
  }

  @ParameterizedTest
  @MethodSource("savedAgain")
  void csvGivesTheSameOrdersHoweverItWasSaved(String text) throws IOException {
    assertThat(facts(csv(text))).isEqualTo(CLEAN);
  }

  static Stream<String> jsonSavedAgain() {
    return Stream.of(
        JSON,
        "\uFEFF" + JSON.replace("\n", "\r\n\r\n"),
        "\uFEFF[" + JSON.strip().replace("\n", ",\n") + "]",
        JSON.replace("{", "{\n  ").replace(",", ",\n  ").replace("}", "\n}"));
  }

  @ParameterizedTest
  @MethodSource("jsonSavedAgain")
  void jsonMayBeLinesAListOrIndented(String text) throws IOException {
    assertThat(facts(read("o.json", text.getBytes(UTF_8), ""))).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "UTF-16"})
  void anotherEncodingIsReadWhenStatedAndNamedWhenNot(String encoding) throws IOException {
    Charset charset = Charset.forName(encoding);
    assertThat(facts(read("o.csv", CSV.getBytes(charset), "encoding: " + encoding)))
        .isEqualTo(CLEAN);
    assertThat(facts(read("o.jsonl", JSON.getBytes(charset), "encoding: " + encoding)))
        .isEqualTo(CLEAN);
    assertThatThrownBy(() -> read("o.csv", CSV.getBytes(charset), ""))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("orders.encoding");
  }

  @Test
  void oneUndecodableLineAmongManyIsRejectedAndCanBeRetriedInItsEncoding() throws IOException {
    byte[] text = (HEADER + SECOND.repeat(20) + FIRST).getBytes(Charset.forName("GBK"));
    Reject last = reject(read("o.csv", text, "").get(20));
    assertThat(last.detail()).contains("encoding");
    RejectDecoder retry = RejectDecoder.create(files("dimensions: [city], encoding: GBK"));
    assertThat(fact(only(retry.decode(last)))).isEqualTo(CLEAN.get(0));
  }

  @Test
  void gzipIsUnpackedAndACutOffOneIsRefused() throws IOException {
    Path file = folder.resolve("o.CSV.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(CSV.getBytes(UTF_8));
    }
    byte[] packed = Files.readAllBytes(file);
    assertThat(facts(read("o.CSV.gz", packed, ""))).isEqualTo(CLEAN);
    assertThatThrownBy(() -> read("o.csv.gz", Arrays.copyOf(packed, packed.length - 12), ""))
        .hasMessageContaining("cut off");
  }

  @Test
  void statedColumnsStandInForAHeaderInFilesAndMessages() throws IOException {
    String columns = "columns: [order_id, amount, city, order_time, note]";
    assertThat(facts(read("o.csv", (FIRST + SECOND).replace(',', '|').getBytes(UTF_8), columns)))
        .isEqualTo(CLEAN);
    MessageDecoder decoder =
        MessageDecoder.create(
            topics("format: csv, dimensions: [city], " + columns),
            topics("format: csv, dimensions: [city], " + columns).firstBlock(Input.ORDERS));
    assertThat(fact(only(decode(decoder, FIRST.getBytes(UTF_8)))))
        .isEqualTo(CLEAN.get(0).withVersion(Version.EVENT));
    assertThat(only(decode(decoder, HEADER.getBytes(UTF_8)))).isInstanceOf(Reading.Filtered.class);
    assertThat(reject(only(decode(decoder, (FIRST + SECOND).getBytes(UTF_8)))).reason())
        .isEqualTo("malformed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "8,1,234.00,,2026-03-04 09:05,x",
        "8,1,,2026-03-04 09:05,\"open",
        "8,\"1\"x,,2026-03-04 09:05,"
      })
  void aBadRowCostsOnlyItsOwnLine(String bad) throws IOException {
    for (String second : List.of(SECOND, SECOND.replace("gift", "\"gift\""))) {
      List<Reading> readings = csv(HEADER + bad + "\n" + FIRST + second);
      assertThat(reject(readings.get(0)).raw()).isEqualTo(ByteBuffer.wrap(bad.getBytes(UTF_8)));
      assertThat(reject(readings.get(0)).position().offset()).isEqualTo(2);
      assertThat(facts(readings.subList(1, readings.size()))).isEqualTo(CLEAN);
    }
  }

  @Test
  void aLinePastTheLimitIsRejectedAlone() throws IOException {
    String huge = "{\"a\":\"" + "x".repeat(40 << 20) + "\"}\n";
    List<Reading> readings = read("o.jsonl", (huge + JSON).getBytes(UTF_8), "");
    assertThat(reject(readings.get(0)).reason()).isEqualTo("too-large");
    assertThat(facts(readings.subList(1, readings.size()))).isEqualTo(CLEAN);
  }

  @Test
  void whatTheFileLeavesAmbiguousIsRejectedAndReadOnceTheSettingIsThere() throws IOException {
    String text = (HEADER + FIRST).replace(',', ';').replace("1234.00", "1.234");
    Reject reject =
        reject(only(read("o.csv", text.getBytes(Charset.forName("GBK")), "encoding: GBK")));
    assertThat(reject.detail()).contains("orders.decimal-mark");
    RejectDecoder retry =
        RejectDecoder.create(files("dimensions: [city], encoding: GBK, decimal-mark: comma"));
    assertThat(fact(only(retry.decode(reject)))).isEqualTo(CLEAN.get(0));
    assertThat(retry.decode(Reject.conflict(CLEAN.get(0))))
        .hasOnlyElementsOfType(Reading.Rejected.class);
  }

  @Test
  void valuesThatContradictEachOtherSettleNothing() throws IOException {
    List<Reading> readings =
        csv(HEADER + "1,1,,13/04/2026 9:00\n2,1,,04/13/2026 9:00\n3,1,,03/04/2026 9:00\n");
    assertThat(reject(readings.get(2)).reason()).isEqualTo("ambiguous-time");
  }

  @Test
  void aNamedFieldMustBeInTheFileOnce() {
    assertThatThrownBy(
            () -> read("o.csv", ("Title\n" + CSV).getBytes(UTF_8), "fields: {time: ordered_time}"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("orders.fields.time is \"ordered_time\"")
        .hasMessageEndingWith(
            "has: order_id, amount, city, order_time, note. Did you mean \"order_time\"?");
    assertThatThrownBy(() -> read("o.jsonl", JSON.getBytes(UTF_8), "fields: {amount: amuont}"))
        .hasMessageEndingWith("Did you mean \"amount\"?");
    assertThatThrownBy(() -> csv(CSV.replace("note", "amount")))
        .hasMessageContaining("2 columns called \"amount\"");
    assertThatThrownBy(() -> read("o.dat", new byte[0], "")).hasMessageContaining("orders.format");
  }

  @Test
  void historyBesideATopicGoesByItsNameUnlessItIsTheTopicsDump() throws IOException {
    Path export = Files.writeString(folder.resolve("o.csv"), CSV);
    Path dump =
        Files.writeString(
            folder.resolve("o.jsonl"), JSON.replaceAll("(?m)^.+$", "{\"op\":\"c\",\"after\":$0}"));
    Config changes = topics("format: debezium-json, dimensions: [city]");
    assertThat(facts(Decoding.read(topics("dimensions: [city]"), Input.ORDERS, export)))
        .isEqualTo(CLEAN);
    for (Path file : List.of(export, dump)) {
      assertThat(facts(Decoding.read(changes, Input.ORDERS, file)))
          .allMatch(
              fact ->
                  fact.version().kind()
                      == (file.equals(dump) ? Version.Kind.INSERT : Version.Kind.EXPORT))
          .map(fact -> fact.withVersion(Decoding.EXPORTED))
          .isEqualTo(CLEAN);
    }
  }

  @Test
  void aMessageThatWasReadInTheWrongFormatIsRetriedInTheRightOne() {
    Reject reject = reject(only(decode(topics(""), Input.ORDERS, FIRST)));
    Config csv =
        topics("format: csv, dimensions: [city], columns: [order_id, amount, city, order_time]");
    assertThat(fact(only(RejectDecoder.create(csv).decode(reject))))
        .isEqualTo(CLEAN.get(0).withVersion(Version.EVENT));
  }

  @Test
  void anEmptyFileHasNoRows() throws IOException {
    assertThat(csv("")).isEmpty();
    assertThat(csv(HEADER)).isEmpty();
    assertThat(read("o.json", "[]".getBytes(UTF_8), "")).isEmpty();
  }

  @Test
  void foldersAndGlobsGiveDataFilesInOrder() throws IOException {
    for (String name :
        List.of(
            "b.csv",
            "a[1].csv",
            "day=1/c.csv",
            "_SUCCESS",
            ".a.csv",
            "d.csv.part",
            "~$e.csv",
            "_temporary/f.csv")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.createFile(folder.resolve(name));
    }
    assertThat(list("")).containsExactly("a[1].csv", "b.csv", "day=1/c.csv");
    assertThat(list("/**/*.csv")).isEqualTo(list(""));
    assertThat(list("/*.csv")).containsExactly("a[1].csv", "b.csv");
    assertThat(list("/day=*/?.csv")).containsExactly("day=1/c.csv");
    assertThat(list("/a[1].csv")).containsExactly("a[1].csv");
    assertThat(list("/none/*.csv")).isEmpty();
  }

  @Test
  void amountsSettleTheDecimalMarkOfTheirOwnCurrencyAlone() throws IOException {
    List<Reading> readings =
        csv(
            """
            order_id,amount,currency,city,order_time
            1,12.500,IDR,,1773435600
            2,1.250 €,EUR,,1773435600
            3,1.250,USD,,1773435600
            4,12.500,VND,,1773435600
            5,12.50,USD,,1773435600
            6,1.250.000,VND,,1773435600
            """);
    assertThat(reject(readings.get(0)).detail()).contains("12.500", "orders.decimal-mark");
    assertThat(reject(readings.get(1)).reason()).isEqualTo("ambiguous-amount");
    assertThat(fact(readings.get(2)).amount()).isEqualTo(12_500);
    assertThat(fact(readings.get(3)).amount()).isEqualTo(125_000_000);
  }

  @Test
  void anAmountWithASignDoesNotSettleOneWithout() throws IOException {
    List<Reading> readings = csv(HEADER + "1,$12.50,,1773435600\n2,12.500,,1773435600\n");
    assertThat(reject(readings.get(1)).reason()).isEqualTo("ambiguous-amount");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkOfUtf16NamesTheSettingWithItsValue(String encoding) throws IOException {
    byte[] text = ("\ufeff" + CSV).getBytes(Charset.forName(encoding));
    assertThatThrownBy(() -> read("o.csv", text, "")).hasMessageContaining("encoding: UTF-16");
    assertThat(facts(read("o.csv", text, "encoding: UTF-16"))).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "where: {status: OK}"})
  void recordsInAListInsideAnObjectAreRefusedWithTheWayOut(String settings) {
    String text = "{\"count\":2,\"data\":[" + String.join(",", JSON.lines().toList()) + "]}";
    assertThatThrownBy(() -> read("o.json", text.getBytes(UTF_8), settings))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("set orders.records: data");
  }

  private List<String> list(String pattern) {
    return InputFiles.list(new SourceConfig.Files(List.of(folder + pattern))).stream()
        .map(file -> folder.relativize(file).toString())
        .toList();
  }
}
