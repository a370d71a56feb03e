package io.paylake.ingest.decode;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.ingest.decode.file.FileRows;
import io.paylake.ingest.decode.format.CsvFormat;
import io.paylake.ingest.decode.mapping.NamedField;
import java.io.IOException;
import java.util.List;

/** Refuses a source that lacks a field that the configuration names. */
final class FieldCheck {

  /** Where rows are of several kinds, fewer than this may all be of a kind that is not wanted. */
  private static final int CONVINCING_ROWS = 100;

  private FieldCheck() {}

  static void require(InputFile file, FileRows opened) throws IOException {
    Config config = file.config();
    List<String> columns = opened.columns();
    if (columns != null) {
      requireColumns(config, file.input(), file.path().toString(), columns);
      return;
    }
    List<String> named =
        NamedField.of(config, file.input()).stream().map(NamedField::path).toList();
    FieldCensus census = new FieldCensus();
    named.forEach(census.slots()::want);
    try (FileRows rows = file.open(census.slots())) {
      boolean more = true;
      while (more && !census.fields().containsAll(named)) {
        more = rows.advance(census);
      }
    }
    requireSeen(config, file.input(), file.path().toString(), census);
  }

  static void requireColumns(Config config, Input input, String source, List<String> columns) {
    for (NamedField field : NamedField.of(config, input)) {
      int matches = CsvFormat.positionsOf(field.path(), columns).size();
      if (matches == 0) {
        throw field.missing(config, source, columns);
      }
      if (matches > 1) {
        throw new ConfigException(
            "%s has %d columns called \"%s\", which %s names. Rename all but one."
                .formatted(source, matches, field.path(), field.setting()));
      }
    }
  }

  static void requireSeen(Config config, Input input, String source, FieldCensus census) {
    MappingConfig mapping = config.input(input).mapping();
    boolean mixed = config.inputsShareSource() || !mapping.where().isEmpty();
    if (census.rows() < (mixed ? CONVINCING_ROWS : 1)) {
      return;
    }
    for (NamedField field : NamedField.of(config, input)) {
      if (!census.fields().contains(field.path())) {
        throw field.missing(config, source, census.fields());
      }
    }
  }
}
