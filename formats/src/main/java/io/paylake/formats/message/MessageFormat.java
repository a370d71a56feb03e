package io.paylake.formats.message;

import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.Slots;

/** Reads the rows of one message, whose text is UTF-8. */
public interface MessageFormat {

  /**
   * Calls the sink at least once, unless it throws.
   *
   * @throws BadRecord if the message as a whole cannot be read
   */
  void read(byte[] message, RowSink sink) throws BadRecord;

  /** Returns a format whose messages name their fields. It fills the slots asked for so far. */
  static MessageFormat of(Format format, MappingConfig mapping, Slots slots) {
    return switch (format) {
      case JSON -> new JsonFormat(mapping, slots);
      case AVRO -> new AvroFormat(new AvroMessages(mapping, slots), slots.current());
      case PROTOBUF -> new ProtobufFormat(mapping, slots);
      case DEBEZIUM_JSON, DEBEZIUM_AVRO -> new DebeziumFormat(format, mapping, slots);
      case CANAL_JSON -> new CanalFormat(slots);
      case MAXWELL_JSON -> new MaxwellFormat(slots);
      case CSV, PARQUET, WORKBOOK ->
          throw new IllegalArgumentException(format + " needs its columns");
    };
  }
}
