package io.paylake.formats.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.jspecify.annotations.Nullable;

/**
 * The visible sheets of a workbook, each read row by row. The libraries throw unchecked exceptions
 * at damage.
 */
interface Workbook extends Closeable {
  List<String> sheets();

  /** Starts a sheet from its top. Any sheet that was open must not be read any further. */
  Sheet open(String name) throws IOException;

  /** The rows of one sheet. */
  interface Sheet {
    /** Returns the next row that the file holds, or null at the end. */
    @Nullable SheetRow next() throws IOException;
  }

  /** Opens a workbook by its content, since systems often give one kind the other's name. */
  static Workbook open(Path file) throws IOException {
    return InputStorage.open(file, Workbook::openLocal);
  }

  private static Workbook openLocal(Path file) throws IOException {
    byte[] start;
    try (InputStream in = Files.newInputStream(file)) {
      start = in.readNBytes(Long.BYTES);
    }
    if (start.length == Long.BYTES && ReadableWorkbook.isOOXMLZipHeader(start)) {
      return new XlsxWorkbook(file);
    }
    if (start.length == Long.BYTES && ReadableWorkbook.isOLE2Header(start)) {
      return new XlsWorkbook(file);
    }
    throw new IOException(
        "it is not a workbook, whatever its name says. If it is text with separators, set format: csv. Otherwise save it again as .xlsx.");
  }
}
