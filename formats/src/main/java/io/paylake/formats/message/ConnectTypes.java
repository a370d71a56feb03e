package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives values the types that a Debezium message's own schema states. Every message repeats its
 * schema, so one is understood only the first time that its bytes are seen.
 */
final class ConnectTypes {
  static final String MILLIS = "io.debezium.time.Timestamp";
  static final String MICROS = "io.debezium.time.MicroTimestamp";
  static final String NANOS = "io.debezium.time.NanoTimestamp";
  static final String ISO = "io.debezium.time.IsoTimestamp";
  static final String DATE = "io.debezium.time.Date";

  private static final int MOST_SCHEMAS = 32;

  @SuppressWarnings("ArrayRecordComponent")
  private record Known(byte[] schema, List<Runnable> conversions) {}

  private final Slots slots;
  private final List<Known> known = new ArrayList<>();
  private final JsonReader json = new JsonReader();
  private final Row entry = new Row();
  private final Value fields = json.locate(entry.want("fields"));
  private final Value field = entry.want("field");
  private final Value name = entry.want("name");
  private final Value scale = entry.want("parameters.scale");
  private final FieldTree tree = FieldTree.of(entry);

  ConnectTypes(Slots slots) {
    this.slots = slots;
  }

  void apply(byte[] message, JsonSpan schema) throws BadRecord {
    for (Known each : known) {
      byte[] bytes = each.schema();
      if (Arrays.equals(bytes, 0, bytes.length, message, schema.start(), schema.end())) {
        each.conversions().forEach(Runnable::run);
        return;
      }
    }
    List<Runnable> conversions = new ArrayList<>();
    for (JsonSpan part : readEntry(message, schema)) {
      List<JsonSpan> columns = readEntry(message, part);
      if (field.is("after") || field.is("before")) {
        addConversions(
            message, columns, field.is("after") ? slots.current() : slots.previous(), conversions);
      }
    }
    if (known.size() == MOST_SCHEMAS) {
      known.clear();
    }
    known.add(new Known(schema.copyFrom(message), conversions));
    conversions.forEach(Runnable::run);
  }

  private void addConversions(byte[] message, List<JsonSpan> columns, Row row, List<Runnable> to)
      throws BadRecord {
    for (JsonSpan column : columns) {
      readEntry(message, column);
      Value value = row.find(field.toString());
      Consumer<Value> conversion = conversion();
      if (value != null && conversion != null) {
        to.add(() -> conversion.accept(value));
      }
    }
  }

  private List<JsonSpan> readEntry(byte[] message, JsonSpan span) throws BadRecord {
    entry.clear();
    json.readObject(message, span, tree);
    return json.span(fields).elements();
  }

  private @Nullable Consumer<Value> conversion() {
    String digits = scale.toString();
    return switch (name.toString()) {
      case "org.apache.kafka.connect.data.Decimal" -> decimal(digits);
      case MILLIS, "org.apache.kafka.connect.data.Timestamp" -> localTime(1);
      case MICROS -> localTime(1_000);
      case NANOS -> localTime(1_000_000);
      case ISO -> ConnectTypes::dropZone;
      case DATE, "org.apache.kafka.connect.data.Date" -> value -> ifWhole(value, value::setDate);
      default -> null;
    };
  }

  static @Nullable Consumer<Value> decimal(String scale) {
    if (!scale.matches("-?\\d{1,3}")) {
      return null;
    }
    int digits = Integer.parseInt(scale);
    return value -> fromBase64(value, digits);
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

  static void fromBase64(Value value, int scale) {
    if (value.kind() != Kind.TEXT
        || value.isEmpty()
        || value.length() > Limits.NUMBER_CHARS
        || value.length() % 4 != 0) {
      return;
    }
    byte[] unscaled;
    try {
      unscaled = Base64.getDecoder().decode(value.toString());
    } catch (IllegalArgumentException notBase64) {
      return;
    }
    value.setDecimal(unscaled, scale);
  }

  /** Debezium ends a zoneless column's text in Z, although it is the time on the local clock. */
  static void dropZone(Value value) {
    if (!value.isEmpty() && value.charAt(value.length() - 1) == 'Z') {
      value.set(Kind.TEXT, value.subSequence(0, value.length() - 1));
    }
  }
}
