package io.paylake.ingest.decode;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Format;
import io.paylake.ingest.decode.file.FileRows;
import io.paylake.ingest.decode.format.CsvFormat;
import io.paylake.ingest.decode.mapping.NamedField;
import java.util.Collections;
import java.util.List;

/** Refuses a file that lacks a field that the configuration names. */
final class FieldCheck {
  private FieldCheck() {}

  static void require(InputFile file, FileRows opened) {
    List<String> columns = opened.columns();
    if (columns == null) {
      SourceRows.requireNamedFields(file);
      return;
    }
    String source = file.path().toString();
    for (NamedField field : NamedField.of(file.config(), file.input())) {
      int matches =
          opened.layout().format() == Format.CSV
              ? CsvFormat.positionsOf(field.path(), columns).size()
              : Collections.frequency(columns, field.path());
      if (matches == 0) {
        throw field.missing(file.config(), source, columns);
      }
      if (matches > 1) {
        throw new ConfigException(
            "%s has %d columns called \"%s\", which %s names. Rename all but one."
                .formatted(source, matches, field.path(), field.setting()));
      }
    }
  }
}
