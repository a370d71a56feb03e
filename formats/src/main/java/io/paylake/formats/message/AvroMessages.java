package io.paylake.formats.message;

import io.paylake.common.config.AvroConfig;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Avro messages: bare records of one schema, or Confluent's, each of which names its own. */
final class AvroMessages {
  /** A zero, then the schema's id. */
  private static final int HEADER_BYTES = 5;

  private final AvroReader reader = new AvroReader();
  private final @Nullable SchemaRegistry registry;
  private final @Nullable Schema onlySchema;
  private final String input;
  private @Nullable BinaryDecoder decoder;

  AvroMessages(MappingConfig mapping) {
    input = mapping.fields().input().label();
    registry = mapping.avro() instanceof AvroConfig.Registry at ? new SchemaRegistry(at) : null;
    onlySchema = mapping.avro() instanceof AvroConfig.SchemaFile file ? parse(file) : null;
  }

  private static Schema parse(AvroConfig.SchemaFile file) {
    try {
      return new Schema.Parser().parse(file.schema());
    } catch (RuntimeException e) {
      throw new ConfigException(file.path() + " is not an Avro schema: " + e.getMessage());
    }
  }

  void read(byte[] message, FieldTree tree) throws BadRecord {
    Schema schema = schemaOf(message);
    int start = registry == null ? 0 : HEADER_BYTES;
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

  private Schema schemaOf(byte[] message) throws BadRecord {
    if (registry == null) {
      return Objects.requireNonNull(onlySchema);
    }
    if (message.length < HEADER_BYTES || message[0] != 0 || message[1] < 0) {
      throw BadRecord.malformed(
          "The record does not start as Confluent's format does. For bare Avro, set "
              + input
              + ".schema-file.");
    }
    return registry.schema(ByteBuffer.wrap(message).getInt(1));
  }
}
