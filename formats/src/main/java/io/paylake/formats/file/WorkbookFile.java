package io.paylake.formats.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.InputFiles;
import io.paylake.formats.message.Cells;
import io.paylake.formats.message.RowJson;
import io.paylake.formats.message.TableColumns;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a workbook: of the sheets that the configuration names, or else of the one that has
 * its fields.
 */
public final class WorkbookFile implements FileRows {
  private final Workbook workbook;
  private final Row row;
  private final List<String> columns;
  private final List<String> mapped;
  private final Queue<Header> waiting;
  private @Nullable OpenSheet sheet;
  private SheetRow current = new SheetRow(0, false);
  private long rowsBefore;

  /**
   * Where a sheet's table starts.
   *
   * @param row zero if the configuration names the columns
   */
  private record Header(String sheet, long row, List<String> columns, long likeness) {
    boolean has(List<String> names) {
      return names.stream().noneMatch(name -> TableColumns.positionsOf(name, columns).isEmpty());
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record OpenSheet(
      Header header, Workbook.Sheet rows, TableColumns columns, int[] mappedColumns) {}

  private WorkbookFile(
      Workbook workbook,
      List<Header> headers,
      List<String> expected,
      List<String> mapped,
      Row row) {
    this.mapped = mapped;
    this.workbook = workbook;
    this.row = row;
    this.waiting = new ArrayDeque<>(headers);
    // Of several sheets, it takes only one that lacks a field to refuse the file.
    this.columns =
        headers.stream()
            .min(Comparator.comparing(header -> header.has(expected)))
            .map(Header::columns)
            .orElse(List.of());
    row.wantAll();
  }

  static WorkbookFile open(Path file, MappingConfig mapping, List<String> expected, Row row)
      throws IOException {
    Workbook workbook = guarded(() -> Workbook.open(file));
    try {
      return new WorkbookFile(
          workbook,
          guarded(() -> choose(file, workbook, mapping, expected)),
          expected,
          mapping.sourceFields(),
          row);
    } catch (IOException | RuntimeException e) {
      workbook.close();
      throw e;
    }
  }

  /** Returns the names of a workbook's visible sheets. */
  public static List<String> sheetsOf(Path file) {
    try (Workbook workbook = guarded(() -> Workbook.open(file))) {
      return workbook.sheets();
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
  }

  /**
   * Sheets of the same columns may be parts of one table, or payments and refunds, so the user must
   * choose.
   */
  private static List<Header> choose(
      Path file, Workbook workbook, MappingConfig mapping, List<String> expected)
      throws IOException {
    String setting = mapping.fields().block() + ".sheet";
    List<Header> headers = new ArrayList<>();
    for (String name : mapping.sheets().isEmpty() ? workbook.sheets() : mapping.sheets()) {
      if (!workbook.sheets().contains(name)) {
        throw new ConfigException(
            "%s names \"%s\", but %s has: %s."
                .formatted(setting, name, file, String.join(", ", workbook.sheets())));
      }
      headerOf(workbook, name, mapping.text().columns(), expected).ifPresent(headers::add);
    }
    if (!mapping.sheets().isEmpty()) {
      return headers;
    }
    List<Header> fitting = headers.stream().filter(header -> header.has(expected)).toList();
    if (fitting.size() > 1) {
      throw new ConfigException(
          "%s has the fields in several sheets: %s. List those to read in %s."
              .formatted(
                  file,
                  fitting.stream().map(Header::sheet).collect(Collectors.joining(", ")),
                  setting));
    }
    return headers.stream().max(Comparator.comparingLong(Header::likeness)).stream().toList();
  }

  /** Returns nothing for an empty sheet. */
  private static Optional<Header> headerOf(
      Workbook workbook, String name, List<String> stated, List<String> expected)
      throws IOException {
    Workbook.Sheet rows = workbook.open(name);
    Header best = null;
    SheetRow next;
    for (int seen = 0;
        seen < CsvHeader.MOST_TITLE_LINES && (next = rows.next()) != null;
        seen += next.filled() > 0 ? 1 : 0) {
      long likeness = CsvHeader.likeness(next.texts(), expected);
      if (likeness > (best == null ? 0 : best.likeness())) {
        best =
            stated.isEmpty()
                ? new Header(name, next.number(), next.texts(), likeness)
                : new Header(name, 0, stated, likeness);
      }
    }
    return Optional.ofNullable(best);
  }

  @Override
  public boolean advance(RowSink sink) throws IOException {
    if (sheet == null) {
      Header header = waiting.poll();
      if (header == null) {
        return false;
      }
      rowsBefore = position();
      current = new SheetRow(0, false);
      sheet =
          new OpenSheet(
              header,
              guarded(() -> workbook.open(header.sheet())),
              new TableColumns(header.columns(), row),
              mapped.stream()
                  .flatMap(field -> TableColumns.positionsOf(field, header.columns()).stream())
                  .mapToInt(column -> column)
                  .toArray());
    }
    OpenSheet open = sheet;
    SheetRow next = guarded(() -> Optional.ofNullable(open.rows().next())).orElse(null);
    if (next == null) {
      sheet = null;
      sink.endOfTable();
    } else if (next.number() > open.header().row() || open.header().row() == 0) {
      current = next;
      // A note to the right of the table cannot shift its cells, as a stray separator does in CSV.
      next.cutAt(open.header().columns().size());
      read(open, sink);
    }
    return true;
  }

  private void read(OpenSheet open, RowSink sink) {
    for (int column : open.mappedColumns()) {
      if (current.isUncomputed(column)) {
        sink.reject(
            BadRecord.malformed(
                "%s is a formula whose result was not saved. Open the workbook in a spreadsheet, save it, and load it again."
                    .formatted(open.header().columns().get(column))),
            String.join("\t", current.texts()).getBytes(UTF_8));
        return;
      }
    }
    try {
      if (current.filled() > 0) {
        open.columns().read(current, () -> RowJson.of(row), sink);
      }
    } catch (BadRecord fault) {
      sink.reject(fault, RowJson.of(row));
    }
  }

  private static <T> T guarded(IOSupplier<T> step) throws IOException {
    try {
      return step.get();
    } catch (PaylakeException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new IOException(
          "it is damaged, or of a kind that paylake cannot read ("
              + e.getMessage()
              + "). Save it again as .xlsx or CSV.",
          e);
    }
  }

  /** The rows of a later sheet are counted on from the last of the sheet before. */
  @Override
  public long position() {
    return rowsBefore + current.number();
  }

  @Override
  public @Nullable List<String> columns() {
    return columns.isEmpty() ? null : columns;
  }

  @Override
  public Cells cells() {
    return current;
  }

  @Override
  public RawLayout layout() {
    return RawLayout.OF_BINARY_ROW;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}
