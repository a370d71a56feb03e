package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives values the types that a Kafka Connect message's own schema states. Every message repeats
 * its schema, so one is understood only the first time that its bytes are seen.
 */
final class ConnectTypes {
  static final String MILLIS = "io.debezium.time.Timestamp";
  static final String MICROS = "io.debezium.time.MicroTimestamp";
  static final String NANOS = "io.debezium.time.NanoTimestamp";
  static final String ISO = "io.debezium.time.IsoTimestamp";
  static final String DATE = "io.debezium.time.Date";

  static final String CONNECT_MILLIS = "org.apache.kafka.connect.data.Timestamp";
  private static final int MOST_SCHEMAS = 32;

  @SuppressWarnings("ArrayRecordComponent")
  private record Known(byte[] schema, List<Runnable> conversions) {}

  private final FieldTree payload;
  private final Kind connectTimes;
  private final List<Known> known = new ArrayList<>();
  private final JsonReader json = new JsonReader();
  private final Row entry = new Row();
  private final Value fields = json.locate(entry.want("fields"));
  private final Value field = entry.want("field");
  private final Value name = entry.want("name");
  private final Value scale = entry.want("parameters.scale");
  private final FieldTree tree = FieldTree.of(entry);

  /**
   * Converts the fields of a payload.
   *
   * @param connectTimes what Connect's own timestamps are. Debezium puts a zoneless column's local
   *     time there.
   */
  ConnectTypes(FieldTree payload, Kind connectTimes) {
    this.payload = payload;
    this.connectTimes = connectTimes;
  }

  void apply(JsonSpan schema) throws BadRecord {
    for (Known each : known) {
      byte[] bytes = each.schema();
      if (Arrays.equals(bytes, 0, bytes.length, schema.source(), schema.start(), schema.end())) {
        each.conversions().forEach(Runnable::run);
        return;
      }
    }
    List<Runnable> conversions = new ArrayList<>();
    addConversions(readEntry(schema), payload, conversions);
    if (known.size() == MOST_SCHEMAS) {
      known.clear();
    }
    known.add(new Known(schema.copy(), conversions));
    conversions.forEach(Runnable::run);
  }

  private void addConversions(List<JsonSpan> columns, FieldTree struct, List<Runnable> to)
      throws BadRecord {
    for (JsonSpan column : columns) {
      List<JsonSpan> inner = readEntry(column);
      FieldTree node = struct.child(field.toString());
      Value value = node.value();
      Consumer<Value> conversion = conversion();
      if (value != null && conversion != null) {
        to.add(() -> conversion.accept(value));
      } else if (node.wantsChildren()) {
        addConversions(inner, node, to);
      }
    }
  }

  private List<JsonSpan> readEntry(JsonSpan span) throws BadRecord {
    entry.clear();
    json.readObject(span, tree);
    return json.span(fields).elements();
  }

  private @Nullable Consumer<Value> conversion() {
    String digits = scale.toString();
    return switch (name.toString()) {
      case "org.apache.kafka.connect.data.Decimal" -> decimal(digits);
      case CONNECT_MILLIS -> value -> ifWhole(value, millis -> value.set(connectTimes, millis));
      case MILLIS -> localTime(1);
      case MICROS -> localTime(1_000);
      case NANOS -> localTime(1_000_000);
      case ISO -> ConnectTypes::dropZone;
      case DATE, "org.apache.kafka.connect.data.Date" -> value -> ifWhole(value, value::setDate);
      default -> null;
    };
  }

  private static @Nullable Consumer<Value> decimal(String scale) {
    if (!scale.matches("-?\\d{1,3}")) {
      return null;
    }
    int digits = Integer.parseInt(scale);
    return value -> value.decodeBase64(digits);
  }

  private static Consumer<Value> localTime(long perMilli) {
    return value -> ifWhole(value, count -> value.set(Kind.LOCAL_TIME, count / perMilli));
  }

  /** What is not as its type says stays as it is, for the mapping to refuse if it needs it. */
  private static void ifWhole(Value value, LongConsumer action) {
    long number = value.kind() == Kind.NUMBER ? value.wholeNumber() : -1;
    if (number >= 0) {
      action.accept(number);
    }
  }

  /** Debezium ends a zoneless column's text in Z, although it is the time on the local clock. */
  static void dropZone(Value value) {
    if (!value.isEmpty() && value.charAt(value.length() - 1) == 'Z') {
      value.set(Kind.TEXT, value.subSequence(0, value.length() - 1));
    }
  }
}
