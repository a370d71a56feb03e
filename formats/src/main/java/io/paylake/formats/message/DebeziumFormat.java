package io.paylake.formats.message;

import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.FieldTree.Mount;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Debezium's change events: JSON with or without a schema around each, or Avro. */
final class DebeziumFormat implements MessageFormat {
  private static final byte[] TOMBSTONE = "null".getBytes(StandardCharsets.UTF_8);
  private static final String[] WITH_ROW = {"c", "u", "r"};
  private static final String[] WITHOUT_ROW = {"t", "m"};

  private final Slots slots;
  private final JsonReader json = new JsonReader();
  private final @Nullable AvroMessages avro;
  private final ConnectTypes types;
  private final StatedScale statedScale;
  private final FieldTree tree;
  private final Value op;
  private final Value before;
  private final Value after;
  private final Value snapshot;
  private final Value schema;

  /** Heartbeats, schema changes, transaction markers and wrapped tombstones have one of these. */
  private final List<Value> signs;

  DebeziumFormat(Format format, MappingConfig mapping, Slots slots) {
    this.slots = slots;
    avro = format.needsSchema() ? new AvroMessages(mapping, slots) : null;
    statedScale = StatedScale.of(mapping, slots);
    op = slots.envelope("op");
    before = slots.envelope("before");
    after = slots.envelope("after");
    snapshot = slots.envelope("source.snapshot");
    schema = json.locate(slots.envelope("schema"));
    signs = Stream.of("ts_ms", "ddl", "event_count", "schema").map(slots::envelope).toList();

    List<Mount> mounts = new ArrayList<>();
    for (String root : List.of("payload.", "")) {
      mounts.add(new Mount(root + "after.", slots.current(), ""));
      mounts.add(new Mount(root + "before.", slots.previous(), ""));
      mounts.add(new Mount(root, slots.meta(), Slots.ENVELOPE));
    }
    tree = FieldTree.of(mounts);
    types = new ConnectTypes(tree, Kind.LOCAL_TIME);
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    if (Arrays.equals(message, TOMBSTONE)) {
      sink.skip();
      return;
    }
    slots.clearRows();
    if (avro == null) {
      json.readObject(message, tree);
    } else {
      avro.read(message, tree);
    }
    if (op.isOneOf(WITH_ROW) && isRow(after)) {
      convert();
      sink.row(change(), () -> message);
    } else if (op.is("d")) {
      sink.delete();
    } else if (op.isOneOf(WITHOUT_ROW) || isNotice()) {
      sink.skip();
    } else {
      throw BadRecord.malformed(
          "The record is not a Debezium change with an op and a row in after. For rows that"
              + " have been unwrapped, use the format json or avro.");
    }
  }

  private boolean isNotice() {
    boolean wrapsOtherRecord = schema.kind() == Kind.NESTED;
    return op.kind() == Kind.ABSENT
        && signs.stream()
            .anyMatch(
                sign -> sign.kind() != Kind.ABSENT && !(sign.equals(schema) && wrapsOtherRecord));
  }

  /** MongoDB's connector puts a document into a string. */
  private static boolean isRow(Value row) {
    return row.kind() == Kind.NESTED || (!row.isEmpty() && row.charAt(0) == '{');
  }

  private void convert() throws BadRecord {
    if (schema.kind() != Kind.NESTED) {
      statedScale.apply();
    } else if (avro == null) {
      types.apply(json.span(schema));
    }
  }

  /** Older versions give a snapshot's rows as creates, and tell them only by their source. */
  private Change change() {
    if (op.is("u")) {
      return isRow(before) ? Change.UPDATE : Change.BLIND_UPDATE;
    }
    boolean copied = op.is("r") || !(snapshot.isMissing() || snapshot.is("false"));
    return copied ? Change.SNAPSHOT : Change.INSERT;
  }
}
