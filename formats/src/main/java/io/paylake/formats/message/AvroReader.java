package io.paylake.formats.message;

import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;

/**
 * Reads an Avro record into slots by the schema that it was written with. Fields are matched by
 * name, so a schema may gain, lose and reorder fields and widen their types.
 *
 * <p>Avro's own readers trust the lengths and counts in the data. This one holds them against the
 * size of the record, so that a few bad bytes cannot claim gigabytes.
 */
public final class AvroReader {
  /** A null takes no bytes, so a record may hold more values than bytes, but not endlessly. */
  private static final int VALUES_PER_BYTE = 64;

  private final Value unwanted = new Value("");
  private final Kind connectTimes;
  private byte[] buffer = new byte[256];
  private int mostBytes;
  private long valuesLeft;

  /**
   * Takes what Connect's own timestamps are. Debezium puts a zoneless column's local time there.
   */
  public AvroReader(Kind connectTimes) {
    this.connectTimes = connectTimes;
  }

  /** Reads one record of at most this size into slots, which the caller has cleared. */
  public void read(Schema schema, Decoder in, int mostBytes, FieldTree tree) throws IOException {
    this.mostBytes = mostBytes;
    valuesLeft = Math.min(Limits.RECORD_BYTES, (mostBytes + 1L) * VALUES_PER_BYTE);
    readValue(schema, in, tree, 0);
  }

  private void readValue(Schema schema, Decoder in, FieldTree node, int depth) throws IOException {
    if (--valuesLeft < 0 || depth > Limits.NESTING) {
      throw new IOException("it nests too deeply, or counts more values than it has room for");
    }
    Value value = node.value() == null ? unwanted : node.value();
    switch (schema.getType()) {
      case UNION -> readValue(pick(schema.getTypes(), in.readIndex()), in, node, depth);
      case NULL -> value.set(Kind.NULL);
      case BOOLEAN -> value.set(Kind.TEXT, Boolean.toString(in.readBoolean()));
      case INT, LONG -> store(schema, in.readLong(), value);
      case FLOAT -> value.setFloat(in.readFloat());
      case DOUBLE -> value.setDouble(in.readDouble());
      case ENUM -> value.set(Kind.TEXT, pick(schema.getEnumSymbols(), in.readEnum()));
      case STRING, BYTES -> readBytes(schema, in, in.readInt(), value);
      case FIXED -> readBytes(schema, in, schema.getFixedSize(), value);
      case RECORD, ARRAY, MAP -> {
        value.set(Kind.NESTED);
        readInside(schema, in, node, depth + 1);
      }
    }
  }

  private void readInside(Schema schema, Decoder in, FieldTree node, int depth) throws IOException {
    if (schema.getType() == Schema.Type.RECORD) {
      node.enterObject();
      for (Schema.Field field : schema.getFields()) {
        readValue(field.schema(), in, child(node, field), depth);
      }
      node.leaveObject(schema.getFields().size());
      return;
    }
    boolean map = schema.getType() == Schema.Type.MAP;
    for (long count = in.readLong(); count != 0; count = in.readLong()) {
      if (count < 0) {
        // A negative count is followed by the size of its block in bytes.
        in.readLong();
      }
      for (long i = Math.abs(count); i > 0; i--) {
        FieldTree item = map ? node.child(readKey(in)) : FieldTree.UNWANTED;
        readValue(map ? schema.getValueType() : schema.getElementType(), in, item, depth);
      }
    }
  }

  private static FieldTree child(FieldTree node, Schema.Field field) {
    FieldTree child = node.child(field.name());
    if (child.isWanted() || !node.wantsChildren()) {
      return child;
    }
    for (String alias : field.aliases()) {
      child = child.isWanted() ? child : node.child(alias);
    }
    return child;
  }

  private static <T> T pick(List<T> choices, int index) throws IOException {
    if (index < 0 || index >= choices.size()) {
      throw new IOException("it picks choice " + index + " of " + choices.size());
    }
    return choices.get(index);
  }

  private void store(Schema schema, long number, Value value) {
    LogicalType logical = schema.getLogicalType();
    String connect = schema.getProp("connect.name");
    String type =
        logical == null || ConnectTypes.CONNECT_MILLIS.equals(connect)
            ? connect
            : logical.getName();
    switch (type == null ? "" : type) {
      case "timestamp-millis" -> value.set(Kind.INSTANT, number);
      case ConnectTypes.CONNECT_MILLIS -> value.set(connectTimes, number);
      case "timestamp-micros" -> value.set(Kind.INSTANT, number / 1_000);
      case "timestamp-nanos" -> value.set(Kind.INSTANT, number / 1_000_000);
      case "local-timestamp-millis", ConnectTypes.MILLIS -> value.set(Kind.LOCAL_TIME, number);
      case "local-timestamp-micros", ConnectTypes.MICROS ->
          value.set(Kind.LOCAL_TIME, number / 1_000);
      case "local-timestamp-nanos", ConnectTypes.NANOS ->
          value.set(Kind.LOCAL_TIME, number / 1_000_000);
      case "date", ConnectTypes.DATE -> value.setDate(number);
      default -> value.set(Kind.NUMBER, number);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void readBytes(Schema schema, Decoder in, int length, Value value) throws IOException {
    fill(in, length);
    if (value == unwanted) {
      return;
    }
    if (schema.getType() == Schema.Type.STRING) {
      value.setUtf8(ByteBuffer.wrap(buffer, 0, length));
      if (ConnectTypes.ISO.equals(schema.getProp("connect.name"))) {
        ConnectTypes.dropZone(value);
      }
    } else if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      value.setDecimal(Arrays.copyOf(buffer, length), decimal.getScale());
    } else if (schema.getLogicalType() instanceof LogicalTypes.Uuid && length == 2 * Long.BYTES) {
      value.setUuid(ByteBuffer.wrap(buffer, 0, length));
    } else {
      value.set(Kind.TEXT, Base64.getEncoder().encodeToString(Arrays.copyOf(buffer, length)));
    }
  }

  private String readKey(Decoder in) throws IOException {
    int length = in.readInt();
    fill(in, length);
    return new String(buffer, 0, length, StandardCharsets.UTF_8);
  }

  private void fill(Decoder in, int length) throws IOException {
    if (length < 0 || length > mostBytes) {
      throw new IOException("a value claims to be " + length + " bytes long");
    }
    if (length > buffer.length) {
      buffer = new byte[length];
    }
    in.readFixed(buffer, 0, length);
  }
}
