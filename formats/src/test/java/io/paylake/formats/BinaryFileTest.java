package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.facts;
import static io.paylake.formats.Decoding.files;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.read;
import static io.paylake.formats.Decoding.reject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryFileTest {
  private static final int ROWS = 300;
  private static final MessageType COLUMNS =
      MessageTypeParser.parseMessageType(
          """
          message m {
            required int64 order_id; optional binary user_id (STRING); required int32 amount (DECIMAL(9,2));
            optional group items (LIST) { repeated group list { required int32 element; } }
            optional group address { optional binary state (STRING); }
            required binary photo; required int96 legacy_time;
            required int64 order_time (TIMESTAMP(MICROS,true)); required int64 local_time (TIMESTAMP(MILLIS,false));
          }""");

  @TempDir private Path folder;

  private Path avro(String codec) throws IOException {
    Path file = folder.resolve("orders.avro");
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer
          .setCodec(CodecFactory.fromString(codec))
          .setSyncInterval(1000)
          .create(AvroRecords.ORDER, file.toFile());
      for (int i = 0; i < ROWS; i++) {
        writer.append(AvroRecords.order("o" + i, TEN + i));
      }
    }
    return file;
  }

  private Path parquet(CompressionCodecName codec) throws IOException {
    Path file = folder.resolve("orders.parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(COLUMNS)
            .withCompressionCodec(codec)
            .withRowGroupSize(1L)
            .build()) {
      for (int i = 0; i < ROWS; i++) {
        Group row = new SimpleGroup(COLUMNS).append("order_id", (long) i).append("amount", 790);
        if (i % 2 == 0) {
          row.append("user_id", "u").addGroup("address").append("state", "北");
          row.addGroup("items").addGroup("list").append("element", 1);
        }
        row.append("photo", Binary.fromConstantByteArray(new byte[] {-1}))
            .append("legacy_time", new NanoTime(2_461_101, 10 * Times.HOUR * 1_000_000))
            .append("order_time", TEN * 1000)
            .append("local_time", TEN + 8 * Times.HOUR);
        writer.write(row);
      }
    }
    return file;
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
  void anAvroContainerGivesEveryRecord(String codec) throws IOException {
    assertThat(facts(read(files("dimensions: {region: tags.region}"), Input.ORDERS, avro(codec))))
        .hasSize(ROWS)
        .endsWith(
            new Order(
                "o299", "5", 79_000, "EUR", Dimensions.of("北"), TEN + 299, Decoding.EXPORTED));
  }

  @ParameterizedTest
  @ValueSource(strings = {"SNAPPY", "ZSTD", "GZIP"})
  void parquetGivesEveryRowOfEveryGroup(CompressionCodecName codec) throws IOException {
    assertThat(
            facts(read(files("dimensions: {state: address.state}"), Input.ORDERS, parquet(codec))))
        .hasSize(ROWS)
        .endsWith(
            new Order("298", "u", 79_000, null, Dimensions.of("北"), TEN, Decoding.EXPORTED),
            new Order("299", null, 79_000, null, Dimensions.NONE, TEN, Decoding.EXPORTED));
  }

  @Test
  void parquetsKindsOfTimeAgreeAndARejectedRowKeepsThemAll() throws IOException {
    Path file = parquet(CompressionCodecName.UNCOMPRESSED);
    Reading rejected = read(files("fields: {user: photo}"), Input.ORDERS, file).get(1);
    assertThat(reject(rejected).position().offset()).isEqualTo(2);
    for (String column : List.of("order_time", "local_time", "legacy_time")) {
      var config =
          files("time-zone: Asia/Shanghai, format: parquet, fields: {time: " + column + "}");
      Reading direct = read(config, Input.ORDERS, file).get(1);
      assertThat(fact(direct).time()).isEqualTo(TEN);
      assertThat(only(RejectDecoder.create(config).decode(reject(rejected)))).isEqualTo(direct);
    }
  }

  @Test
  void aMissingColumnOrACutOffFileIsRefused() throws IOException {
    for (Path file : List.of(avro("null"), parquet(CompressionCodecName.UNCOMPRESSED))) {
      assertThatThrownBy(() -> read(files("fields: {time: order_tim}"), Input.ORDERS, file))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining("Did you mean \"order_time\"?");
      byte[] whole = Files.readAllBytes(file);
      for (int length : new int[] {3, whole.length - 20, whole.length - 1}) {
        Files.write(file, Arrays.copyOf(whole, length));
        assertThatThrownBy(() -> read(files(""), Input.ORDERS, file))
            .isInstanceOf(PaylakeException.class)
            .hasMessageContaining(file + " cannot be read");
      }
    }
  }
}
