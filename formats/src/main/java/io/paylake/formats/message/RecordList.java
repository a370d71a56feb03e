package io.paylake.formats.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The list in a JSON message that {@code records} names. Each item is a row, and the rest of the
 * message is its envelope.
 */
public final class RecordList {
  private final String path;
  private final String setting;
  private final Row row;
  private final JsonReader json;
  private final Value list;
  private final FieldTree tree;
  private final StatedScale statedScale;
  private byte @Nullable [] envelope;

  /** Has the reader of the message note where the list stands. */
  RecordList(MappingConfig mapping, Slots slots, JsonReader json, StatedScale statedScale) {
    this.path = requireNonNull(mapping.records());
    this.setting = mapping.fields().block() + ".records";
    this.row = slots.current();
    this.json = json;
    this.list = json.locate(slots.envelope(path));
    this.tree = FieldTree.of(row);
    this.statedScale = statedScale;
  }

  /** Returns a message that lists one record, beside the fields of a JSON object. */
  public static byte[] messageOf(String path, byte[] record, byte[] envelope) {
    var out = new ByteArrayOutputStream();
    out.writeBytes(("{" + JsonReader.quoted(path) + ":[").getBytes(UTF_8));
    out.writeBytes(record);
    out.writeBytes((envelope.length > "{}".length() ? "]," : "]").getBytes(UTF_8));
    out.write(envelope, 1, envelope.length - 1);
    return out.toByteArray();
  }

  /** Gives the rows of a message whose envelope has just been read. */
  void read(byte[] message, RowSink sink) throws BadRecord {
    List<JsonSpan> items = items();

    if (items.isEmpty()) {
      sink.skip();
    }
    envelope = null;
    for (JsonSpan item : items) {
      Supplier<byte[]> raw =
          () -> items.size() == 1 ? message : messageOf(path, item.copy(), envelopeOf(message));
      try {
        row.clear();
        json.readObject(item, tree);
      } catch (BadRecord fault) {
        sink.reject(fault, raw.get());
        continue;
      }
      statedScale.apply();
      sink.row(Change.NONE, raw);
    }
  }

  /** One object in the place of the list is a list of one, and either may be in a string. */
  private List<JsonSpan> items() throws BadRecord {
    if (list.kind() == Kind.ABSENT) {
      throw new BadRecord(
          Reason.MISSING_FIELD,
          path,
          "There is no list \"%s\", which %s names.".formatted(path, setting));
    }
    if (list.isMissing()) {
      return List.of();
    }
    JsonSpan span = list.kind() == Kind.NESTED ? json.span(list) : JsonSpan.of(list);
    JsonSpan items =
        span.source()[span.start()] == '[' && list.kind() == Kind.NESTED
            ? span
            : json.read(span, FieldTree.UNWANTED);
    return items == null ? List.of(span) : items.elements();
  }

  /**
   * A reject keeps its own item and all the envelope's values, so that a retry adds no other row.
   */
  private byte[] envelopeOf(byte[] message) {
    if (envelope == null) {
      var all = new Row();
      all.wantAll();
      var reader = new JsonReader();
      reader.locate(all.want(path));
      try {
        reader.readObject(message, FieldTree.of(all));
      } catch (BadRecord unwantedFieldTwice) {
        all.clear();
      }
      all.values().stream()
          .filter(value -> (path + ".").startsWith(value.path() + "."))
          .forEach(value -> value.set(Kind.ABSENT));
      envelope = RowJson.of(all);
    }
    return envelope;
  }
}
