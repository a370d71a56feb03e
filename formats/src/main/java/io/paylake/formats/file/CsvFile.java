package io.paylake.formats.file;

import io.paylake.common.config.Format;
import io.paylake.common.config.TextConfig;
import io.paylake.formats.file.Lines.Line;
import io.paylake.formats.message.Cells;
import io.paylake.formats.message.CsvCells;
import io.paylake.formats.message.CsvFormat;
import io.paylake.formats.message.TableColumns;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CSV file. A quote that is never closed costs its own line, and not the lines after it. */
final class CsvFile implements FileRows {
  private final Lines lines;
  private final CsvHeader header;
  private final CsvCells cells;
  private final TableColumns columns;
  private final RawLayout layout;
  private long position;

  private CsvFile(Path file, TextConfig text, CsvHeader header, Row row) throws IOException {
    this.header = header;
    cells = new CsvCells(header.separator());
    columns = new TableColumns(header.columns(), row);
    layout =
        new RawLayout(
            Format.CSV,
            !text.charset().equals(StandardCharsets.UTF_8),
            header.separator(),
            header.line() == 0 ? List.of() : header.columns());
    lines = new Lines(FileKinds.openText(file, text.charset()));
  }

  static CsvFile open(Path file, TextConfig text, List<String> expected, Row row)
      throws IOException {
    List<Line> head = TextHead.read(file, text.charset());
    TextHead.requireValidText(head);
    return new CsvFile(file, text, CsvHeader.find(head, text, expected), row);
  }

  @Override
  public boolean advance(RowSink sink) throws IOException {
    Line line = lines.next();
    if (line == null || line.number() <= header.line()) {
      return line != null;
    }
    position = line.number();
    byte[] raw = line.bytes();
    try {
      if (line.tooLarge()) {
        throw BadRecord.tooLarge();
      }
      raw = cells.split(raw) ? raw : splitAcrossLines(line);
      if (cells.filled() > 0) {
        byte[] whole = raw;
        columns.read(cells, () -> whole, sink);
      }
    } catch (BadRecord fault) {
      sink.reject(fault, raw);
    }
    return true;
  }

  private byte[] splitAcrossLines(Line first) throws IOException, BadRecord {
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    row.writeBytes(first.bytes());
    List<Line> taken = new ArrayList<>();
    Line line;
    while (taken.size() < Limits.ROW_LINES
        && row.size() <= Limits.RECORD_BYTES
        && (line = lines.next()) != null) {
      taken.add(line);
      row.write('\n');
      row.writeBytes(line.bytes());
      try {
        if (hasQuote(line) && cells.split(row.toByteArray())) {
          return row.toByteArray();
        }
      } catch (BadRecord quoteOfAnotherRow) {
        break;
      }
    }
    lines.unread(taken);
    throw CsvFormat.unclosedQuote();
  }

  private static boolean hasQuote(Line line) {
    for (byte each : line.bytes()) {
      if (each == '"') {
        return true;
      }
    }
    return false;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public @Nullable List<String> columns() {
    return header.columns().isEmpty() ? null : header.columns();
  }

  @Override
  public Cells cells() {
    return cells;
  }

  @Override
  public RawLayout layout() {
    return layout;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
