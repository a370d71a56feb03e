package io.paylake.formats.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.formats.row.Limits;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.SheetVisibility;

/**
 * An {@code .xlsx} file. Its rows are streamed, and only the texts that its cells share are kept in
 * memory.
 */
final class XlsxWorkbook implements Workbook {
  private static final long MOST_SHARED_BYTES = 512 << 20;

  private static final Pattern FULL_CALCULATION = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

  private final ReadableWorkbook workbook;
  private final Map<Integer, CellFormat> formats = new HashMap<>();

  /**
   * Libraries that write formulas leave their results to the spreadsheet, and save none or zero.
   */
  private final boolean lacksResults;

  private Stream<Row> open = Stream.empty();

  XlsxWorkbook(Path file) throws IOException {
    try (var zip = new ZipFile(file.toFile())) {
      requireIntact(zip);
      lacksResults = asksForCalculation(zip);
    } catch (ZipException e) {
      throw new IOException("it is damaged or cut off (" + e.getMessage() + "). Copy it again.", e);
    }
    workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true));
  }

  /**
   * The library checks neither a part's checksum nor its size, and a changed bit may be a changed
   * amount.
   */
  private static void requireIntact(ZipFile zip) throws IOException {
    for (ZipEntry entry : zip.stream().filter(each -> each.getName().endsWith(".xml")).toList()) {
      if (entry.getName().contains("sharedStrings") && entry.getSize() > MOST_SHARED_BYTES) {
        throw new IOException(
            "its texts are over the limit of "
                + (MOST_SHARED_BYTES >> 20)
                + " MiB. Save it as CSV.");
      }
      try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
        IOUtils.skip(in, entry.getSize() + 1);
        if (in.getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException("a checksum is wrong");
        }
      }
    }
  }

  private static boolean asksForCalculation(ZipFile zip) throws IOException {
    ZipEntry entry = zip.getEntry("xl/workbook.xml");
    return entry != null
        && FULL_CALCULATION
            .matcher(new String(zip.getInputStream(entry).readNBytes(Limits.RECORD_BYTES), UTF_8))
            .find();
  }

  @Override
  public List<String> sheets() {
    return workbook
        .getSheets()
        .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
        .map(sheet -> sheet.getName())
        .toList();
  }

  @Override
  public Sheet open(String name) throws IOException {
    open.close();
    open = workbook.findSheet(name).orElseThrow().openStream();
    Iterator<Row> rows = open.iterator();
    return () -> rows.hasNext() ? convert(rows.next()) : null;
  }

  /** A formula's cell holds its last result. */
  private SheetRow convert(Row stored) {
    var row = new SheetRow(stored.getRowNum(), workbook.isDate1904());
    for (Cell cell : stored) {
      Object value = cell == null ? null : cell.getValue();
      if (cell != null
          && cell.getFormula() != null
          && (cell.getRawValue() == null || (lacksResults && cell.getRawValue().matches("0?")))) {
        row.setUncomputed(cell.getColumnIndex());
      } else if (value instanceof BigDecimal) {
        row.setNumber(cell.getColumnIndex(), cell.getRawValue(), formatOf(cell));
      } else if (value != null) {
        row.setText(cell.getColumnIndex(), value.toString());
      }
    }
    return row;
  }

  private CellFormat formatOf(Cell cell) {
    Integer id = cell.getDataFormatId();
    return id == null
        ? CellFormat.GENERAL
        : formats.computeIfAbsent(id, unused -> CellFormat.of(id, cell.getDataFormatString()));
  }

  @Override
  public void close() throws IOException {
    try (workbook) {
      open.close();
    }
  }
}
