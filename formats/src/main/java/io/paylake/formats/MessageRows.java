package io.paylake.formats;

import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.RawLayout;
import io.paylake.formats.message.ConfluentFrame;
import io.paylake.formats.message.CsvCells;
import io.paylake.formats.message.CsvFormat;
import io.paylake.formats.message.JsonReader;
import io.paylake.formats.message.MessageFormat;
import io.paylake.formats.message.TableColumns;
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

/**
 * Puts the fields of a Kafka message, its key, its topic and its timestamp into the {@link Slots}.
 */
final class MessageRows {
  private final MessageFormat format;
  private final @Nullable Charset charset;
  private final RawLayout transcoded;
  private final RawLayout original;
  private final Row meta;
  private final @Nullable Value wholeKey;
  private final @Nullable Value timestamp;
  private final @Nullable Value topic;
  private final @Nullable FieldTree keyFields;
  private final boolean isUtf8;
  private final String block;
  private String partition = "";
  private String topicName = "";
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
            ? new CsvFormat(
                new CsvCells(layout.separator()), new TableColumns(columns, slots.current()))
            : MessageFormat.of(layout.format(), mapping, slots);
    topic = meta.find(Slots.TOPIC);
    block = mapping.fields().block();
    isUtf8 = StandardCharsets.UTF_8.equals(charset);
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

  void read(byte @Nullable [] key, byte @Nullable [] value, SourcePosition position, RowSink sink) {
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
      readPosition(position);
      byte[] message =
          isUtf8
              ? Utf8.withoutMark(withoutFrame(value))
              : charset == null ? value : Utf8.from(value, charset);
      isTranscoded = charset != null && !isUtf8;
      format.read(message, sink);
    } catch (BadRecord fault) {
      isTranscoded = false;
      sink.reject(fault, value);
    }
  }

  /**
   * Confluent's serializer of JSON puts a frame before plain text, which needs no schema to be
   * read.
   */
  private byte[] withoutFrame(byte[] value) throws BadRecord {
    int frame = ConfluentFrame.lengthIn(value);
    if (frame > 0 && (frame == value.length || "{[\"n".indexOf(value[frame]) < 0)) {
      throw BadRecord.malformed(
          "The record is in Confluent's format, but not JSON. Set %s.format to avro or protobuf, and %1$s.schema-registry."
              .formatted(block));
    }
    return ConfluentFrame.strip(value);
  }

  /** A rejected row of a file has neither a timestamp nor a topic. */
  private void readPosition(SourcePosition position) {
    if (timestamp != null && position.sourceTime() != Times.NONE) {
      timestamp.set(Value.Kind.INSTANT, position.sourceTime());
    }
    if (topic != null) {
      if (!partition.equals(position.partition())) {
        partition = position.partition();
        topicName = partition.startsWith("/") ? "" : position.topic();
      }
      topic.set(Value.Kind.TEXT, topicName);
    }
  }

  private void readKey(byte @Nullable [] key) throws BadRecord {
    try {
      if (key != null && wholeKey != null) {
        wholeKey.set(Value.Kind.TEXT, Utf8.toText(key));
      }
      if (key != null && keyFields != null) {
        keyReader.readObject(ConfluentFrame.strip(key), keyFields);
      }
    } catch (BadRecord fault) {
      throw new BadRecord(fault.reason(), Slots.KEY, "In the message's key: " + fault.detail());
    }
  }
}
