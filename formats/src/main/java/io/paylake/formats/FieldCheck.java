package io.paylake.formats;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Format;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.mapping.NamedField;
import io.paylake.formats.message.CsvFormat;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Value;
import java.util.List;

/** Refuses a file that lacks a field that the configuration names, or has a used one twice. */
final class FieldCheck {
  private FieldCheck() {}

  static void require(InputFile file, FileRows opened, Row wanted) {
    List<String> columns = opened.columns();
    if (columns == null) {
      SourceRows.requireNamedFields(file);
      return;
    }
    boolean csv = opened.layout().format() == Format.CSV;
    for (NamedField field : NamedField.of(file.config(), file.block())) {
      if (csv
          ? CsvFormat.positionsOf(field.path(), columns).isEmpty()
          : !columns.contains(field.path())) {
        throw field.missing(file.config(), file.path().toString(), columns);
      }
    }
    for (Value field : csv ? wanted.values() : List.<Value>of()) {
      int matches = CsvFormat.positionsOf(field.path(), columns).size();
      if (matches > 1) {
        throw new ConfigException(
            "%s has %d columns called \"%s\", which %s reads. Rename all but one."
                .formatted(file.path(), matches, field.path(), file.block().label()));
      }
    }
  }
}
