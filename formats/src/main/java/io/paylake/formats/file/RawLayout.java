package io.paylake.formats.file;

import io.paylake.common.config.Format;
import java.util.List;

/**
 * What it takes to read a row's raw bytes again, without its file.
 *
 * @param utf8 whether the bytes are UTF-8 whatever the configuration says
 * @param separator for CSV, the one that the file uses
 * @param header for CSV, the columns that the file names; empty if it names none
 */
public record RawLayout(Format format, boolean utf8, char separator, List<String> header) {

  /** That of a row which a binary file keeps as JSON. */
  static final RawLayout OF_BINARY_ROW = of(Format.JSON, true);

  static RawLayout of(Format format, boolean utf8) {
    return new RawLayout(format, utf8, ',', List.of());
  }
}
