package io.paylake.formats;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.ByteOrderMark;
import io.paylake.formats.file.FileKinds;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.mapping.NamedField;
import io.paylake.formats.row.Slots;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file of an input, and the words for what can be wrong with it as a whole. */
record InputFile(Config config, BlockConfig block, Path path) {

  FileRows open(Slots slots) throws IOException {
    MappingConfig mapping = block.mapping();
    Format format = format(mapping);
    if (path.toString().matches("(?is).*\\.(xlsb|ods|numbers|zip)")) {
      throw new ConfigException(
          path
              + " is an archive, or a kind of workbook that paylake does not read. Unpack it, or save it as .xlsx or CSV.");
    }
    if (format == null) {
      throw new ConfigException(
          "%s: the name of %s does not tell its format. Set %s.format to csv, json, avro, parquet or workbook."
              .formatted(config.file(), path, block.label()));
    }
    List<String> expected = NamedField.of(config, block).stream().map(NamedField::path).toList();
    return FileRows.open(path, format, mapping, expected, slots);
  }

  /** History that is loaded beside a topic goes by its name, unless it may be the topic's dump. */
  private @Nullable Format format(MappingConfig mapping) {
    Format stated = mapping.format();
    Format named = FileKinds.formatOf(path);
    if (stated == null || !mapping.formatIsOfMessages()) {
      return stated == null ? named : stated;
    }
    boolean dump =
        stated.isText() && (named == null || (named == Format.JSON && stated.isChangeLog()));
    return dump ? stated : named;
  }

  PaylakeException failure(IOException e) {
    if (e instanceof CharacterCodingException) {
      return new ConfigException(wrongEncoding(), e);
    }
    return InputFiles.unreadable(path, e);
  }

  private String wrongEncoding() {
    Charset stated = block.mapping().text().charset();
    if (!stated.equals(StandardCharsets.UTF_16) && ByteOrderMark.isUtf16(path)) {
      return "%s starts with the byte order mark of UTF-16. Set %s.encoding: UTF-16."
          .formatted(path, block.label());
    }
    return ("%s is not %s text. Set %s.encoding to the one that it was saved in, such as"
            + " windows-1252, GBK or UTF-16, or save it again as UTF-8.")
        .formatted(path, stated.name(), block.label());
  }
}
