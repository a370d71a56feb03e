package io.paylake.formats.file;

import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.message.Cells;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.Slots;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one file, in order. */
public interface FileRows extends Closeable {

  /** Reads on, calling the sink for any rows found. Returns false at the end of the file. */
  boolean advance(RowSink sink) throws IOException;

  /** Returns the line, or in a binary file the number, of the row being read, counted from 1. */
  long position();

  /** Returns the fields that the file declares, or null if only its records can tell. */
  default @Nullable List<String> columns() {
    return null;
  }

  /** Returns the cells of the row being read, if the file is a table as people keep them. */
  default @Nullable Cells cells() {
    return null;
  }

  /** Returns how the raw bytes of this file's rows are laid out. */
  RawLayout layout();

  /**
   * Opens a file so that it fills the slots that have been asked for.
   *
   * @param expected the fields by which a CSV header is told from a title above it
   */
  static FileRows open(
      Path file, Format format, MappingConfig mapping, List<String> expected, Slots slots)
      throws IOException {
    return switch (format) {
      case CSV -> CsvFile.open(file, mapping.text(), expected, slots.current());
      case AVRO -> new AvroFile(file, slots.current());
      case WORKBOOK -> WorkbookFile.open(file, mapping, expected, slots.current());
      case PARQUET -> new ParquetFile(file, slots.current());
      case JSON, DEBEZIUM_JSON, CANAL_JSON, MAXWELL_JSON ->
          JsonFile.open(file, format, mapping, slots);
      case DEBEZIUM_AVRO, PROTOBUF ->
          throw new IllegalArgumentException("a format of messages only");
    };
  }
}
