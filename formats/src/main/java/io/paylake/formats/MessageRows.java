package io.paylake.formats;

import io.paylake.common.Times;
import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.RawLayout;
import io.paylake.formats.message.CsvCells;
import io.paylake.formats.message.CsvFormat;
import io.paylake.formats.message.JsonReader;
import io.paylake.formats.message.MessageFormat;
import io.paylake.formats.message.Utf8;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.FieldTree.Mount;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the fields of a Kafka message, its key and its timestamp into the {@link Slots}. */
final class MessageRows {
  private final MessageFormat format;
  private final @Nullable Charset charset;
  private final RawLayout transcoded;
  private final RawLayout original;
  private final Row meta;
  private final @Nullable Value wholeKey;
  private final @Nullable Value timestamp;
  private final @Nullable FieldTree keyFields;
  private final JsonReader keyReader = new JsonReader();
  private boolean isTranscoded;

  MessageRows(MappingConfig mapping, RawLayout layout, Slots slots) {
    original = layout;
    transcoded = new RawLayout(layout.format(), true, layout.separator(), layout.header());
    Charset stated = layout.utf8() ? StandardCharsets.UTF_8 : mapping.text().charset();
    charset = layout.format().isText() ? stated : null;
    meta = slots.meta();
    wholeKey = meta.find(Slots.KEY);
    timestamp = meta.find(Slots.TIMESTAMP);
    String inKey = Slots.KEY + ".";
    keyFields =
        meta.wantsBelow(Slots.KEY)
            ? FieldTree.of(List.of(new Mount("payload.", meta, inKey), new Mount("", meta, inKey)))
            : null;
    List<String> columns = layout.header().isEmpty() ? mapping.text().columns() : layout.header();
    format =
        layout.format() == Format.CSV
            ? new CsvFormat(new CsvCells(layout.separator()), columns, slots.current())
            : MessageFormat.of(layout.format(), mapping, slots);
  }

  static RawLayout layoutOf(MappingConfig mapping) {
    Character separator = mapping.text().separator();
    Format format = mapping.format() == null ? Format.JSON : mapping.format();
    return new RawLayout(format, false, separator == null ? ',' : separator, List.of());
  }

  /** Returns the layout of the bytes that the sink is being given. */
  RawLayout layout() {
    return isTranscoded ? transcoded : original;
  }

  void read(byte @Nullable [] key, byte @Nullable [] value, long sourceTime, RowSink sink) {
    isTranscoded = false;
    if (value == null || value.length == 0) {
      sink.skip();
      return;
    }
    try {
      if (value.length > Limits.RECORD_BYTES) {
        throw BadRecord.tooLarge();
      }
      meta.clear();
      readKey(key);
      if (timestamp != null && sourceTime != Times.NONE) {
        timestamp.set(Value.Kind.INSTANT, sourceTime);
      }
      byte[] message = charset == null ? value : Utf8.from(value, charset);
      isTranscoded = charset != null && !charset.equals(StandardCharsets.UTF_8);
      format.read(message, sink);
    } catch (BadRecord fault) {
      isTranscoded = false;
      sink.reject(fault, value);
    }
  }

  private void readKey(byte @Nullable [] key) throws BadRecord {
    try {
      if (key != null && wholeKey != null) {
        wholeKey.set(Value.Kind.TEXT, Utf8.toText(key));
      }
      if (key != null && keyFields != null) {
        keyReader.readObject(key, keyFields);
      }
    } catch (BadRecord fault) {
      throw new BadRecord(fault.reason(), Slots.KEY, "In the message's key: " + fault.detail());
    }
  }
}
