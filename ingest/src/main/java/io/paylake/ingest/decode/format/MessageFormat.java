package io.paylake.ingest.decode.format;

import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.ingest.decode.row.BadRecord;
import io.paylake.ingest.decode.row.RowSink;
import io.paylake.ingest.decode.row.Slots;

/** Reads the rows of one message, whose text is UTF-8. */
public interface MessageFormat {

  /**
   * Calls the sink at least once, unless it throws.
   *
   * @throws BadRecord if the message as a whole cannot be read
   */
  void read(byte[] message, RowSink sink) throws BadRecord;

  /** Returns a format that fills the slots that have been asked for. */
  static MessageFormat of(Format format, MappingConfig mapping, Slots slots) {
    return switch (format) {
      case JSON -> new JsonFormat(slots.current());
      default -> throw new IllegalArgumentException(format + " is not a format of messages");
    };
  }
}
