package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProtobufMessageTest {
  static final Order FULL =
      new Order(
          "o1",
          "18446744073709551615",
          79_000,
          "EUR",
          Dimensions.of("PAID", "北", "-3"),
          TEN + 5,
          Version.EVENT);

  @TempDir Path folder;

  private MessageDecoder decoder(String name, String more) throws IOException {
    byte[] schema =
        name.endsWith(".proto")
            ? ProtobufRecords.SCHEMA.getBytes(UTF_8)
            : ProtobufRecords.compiled().toByteArray();
    Config config =
        topics(
            ProtobufRecords.MAPPING
                + ", schema-file: "
                + Files.write(folder.resolve(name), schema)
                + more);
    return MessageDecoder.create(config, config.firstBlock(Input.ORDERS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"order.proto", "order.desc"})
  void everyKindOfFieldIsReadAndOneThatWasLeftOutHasItsDefault(String schema) throws IOException {
    MessageDecoder decoder = decoder(schema, ", message-type: Order");

    assertThat(fact(only(decode(decoder, ProtobufRecords.bare(ProtobufRecords.FULL)))))
        .isEqualTo(FULL);
    assertThat(
            fact(
                only(
                    decode(
                        decoder,
                        ProtobufRecords.bare(
                            "order_id: 'o2' amount {} order_time { seconds: 1772359200 }")))))
        .isEqualTo(
            new Order("o2", null, 0, null, Dimensions.of("NEW", null, null), TEN, Version.EVENT));
  }

  @Test
  void aFrameSaysWhichMessageItIsAndABareRecordCannot() throws IOException {
    MessageDecoder decoder = decoder("order.proto", "");

    assertThat(fact(only(decode(decoder, ProtobufRecords.framed(9, ProtobufRecords.FULL)))))
        .isEqualTo(FULL);
    assertThat(reject(only(decode(decoder, ProtobufRecords.bare(ProtobufRecords.FULL)))).detail())
        .contains("message-type", "shop.Other, shop.Order");
  }

  @Test
  void aRecordOfAnotherShapeIsRejected() throws IOException {
    MessageDecoder decoder = decoder("order.proto", ", message-type: shop.Order");
    byte[] whole = ProtobufRecords.bare(ProtobufRecords.FULL);

    assertThat(reject(only(decode(decoder, Arrays.copyOf(whole, whole.length - 1)))).reason())
        .isEqualTo("malformed");
    assertThat(reject(only(decode(decoder, new byte[] {8, 1}))).detail())
        .contains("not of the type that order_id has");
  }

  @Test
  void aWrongSchemaOrTypeIsNamed() throws IOException {
    assertThatThrownBy(() -> decoder("order.proto", ", message-type: Ordre"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("shop.Order");
    Config broken =
        topics(
            "format: protobuf, schema-file: "
                + Files.writeString(folder.resolve("b.proto"), "message {"));
    assertThatThrownBy(() -> MessageDecoder.create(broken, broken.firstBlock(Input.ORDERS)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("b.proto");
  }
}
