package io.paylake.formats;

import io.paylake.common.config.ConfigException;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.mapping.NamedField;
import io.paylake.formats.message.TableColumns;
import java.util.ArrayList;
import java.util.List;

/** Refuses a file that lacks a field that the configuration names, or has a used one twice. */
final class FieldCheck {
  private FieldCheck() {}

  static void require(InputFile file, FileRows opened) {
    List<String> columns = opened.columns();
    if (columns == null) {
      SourceRows.requireNamedFields(file);
      return;
    }
    boolean table = opened.cells() != null;
    List<NamedField> named = new ArrayList<>(NamedField.of(file.config(), file.block()));
    named.addAll(NamedField.ofSetbacks(file.block()));
    for (NamedField field : named) {
      if (table
          ? TableColumns.positionsOf(field.path(), columns).isEmpty()
          : !columns.contains(field.path())) {
        throw field.missing(file.config(), file.path().toString(), columns);
      }
    }
    for (String field : table ? file.block().mapping().sourceFields() : List.<String>of()) {
      int matches = TableColumns.positionsOf(field, columns).size();
      if (matches > 1) {
        throw new ConfigException(
            "%s has %d columns called \"%s\", which %s reads. Rename all but one."
                .formatted(file.path(), matches, field, file.block().label()));
      }
    }
  }
}
