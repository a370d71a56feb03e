package io.paylake.formats.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SchemaSource;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Avro messages: bare records of one schema, or Confluent's, each of which names its own. */
final class AvroMessages {
  private final AvroReader reader;
  private final @Nullable WriterSchemas<Schema> registry;
  private final @Nullable Schema onlySchema;
  private final String input;
  private @Nullable BinaryDecoder decoder;

  AvroMessages(MappingConfig mapping, Slots slots) {
    input = mapping.fields().block();
    reader = new AvroReader(mapping.isChangeLog() ? Value.Kind.LOCAL_TIME : Value.Kind.INSTANT);
    registry =
        mapping.schema() instanceof SchemaSource.Registry at
            ? new WriterSchemas<>(at, "AVRO", mapping, slots, AvroMessages::parse)
            : null;
    onlySchema = mapping.schema() instanceof SchemaSource.SchemaFile file ? parse(file) : null;
  }

  private static Schema parse(SchemaSource.SchemaFile file) {
    try {
      return new Schema.Parser().parse(new String(file.content(), UTF_8));
    } catch (RuntimeException e) {
      throw new ConfigException(file.path() + " is not an Avro schema: " + e.getMessage());
    }
  }

  /** The parser learns the types of the schemas that one refers to, and then that one. */
  private static Schema parse(SchemaRegistry.Registered registered) {
    Schema.Parser parser = new Schema.Parser().setValidateDefaults(false);
    registered.references().values().forEach(parser::parse);
    return parser.parse(registered.text());
  }

  void read(byte[] message, FieldTree tree) throws BadRecord {
    Schema schema = registry == null ? Objects.requireNonNull(onlySchema) : registry.of(message);
    int start = registry == null ? 0 : ConfluentFrame.lengthIn(message);
    decoder = DecoderFactory.get().binaryDecoder(message, start, message.length - start, decoder);
    try {
      reader.read(schema, decoder, message.length, tree);
      if (!decoder.isEnd()) {
        throw new IOException("bytes are left over");
      }
    } catch (IOException e) {
      String hint =
          registry == null && message[0] == 0
              ? " If it is in Confluent's format, set " + input + ".schema-registry."
              : "";
      throw BadRecord.malformed(
          "The record does not fit the Avro schema %s: %s.%s"
              .formatted(
                  schema.getFullName(),
                  e instanceof EOFException ? "it ends early" : e.getMessage(),
                  hint));
    }
  }
}
