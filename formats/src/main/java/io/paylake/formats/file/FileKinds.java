package io.paylake.formats.file;

import io.paylake.common.config.Format;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** What a file's name says about its contents. */
public final class FileKinds {
  private static final int BUFFER_BYTES = 64 << 10;

  private FileKinds() {}

  public static @Nullable Format formatOf(Path file) {
    String name = name(RotatedName.of(file).original()).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "csv", "tsv" -> Format.CSV;
      case "json", "jsonl", "ndjson" -> Format.JSON;
      case "avro" -> Format.AVRO;
      case "parquet" -> Format.PARQUET;
      case "xlsx", "xlsm", "xls" -> Format.WORKBOOK;
      default -> null;
    };
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
  }

  static InputStream openBytes(Path file) throws IOException {
    InputStream bytes = InputStorage.open(file, Files::newInputStream);
    try {
      return name(file).endsWith(".gz") ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /**
   * Opens text as UTF-8. Reading throws if another encoding is stated and the file is not in it.
   */
  static InputStream openText(Path file, Charset charset) throws IOException {
    InputStream bytes = openBytes(file);
    if (charset.equals(StandardCharsets.UTF_8)) {
      return bytes;
    }
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(bytes, charset.newDecoder()))
        .setCharset(StandardCharsets.UTF_8)
        .get();
  }
}
