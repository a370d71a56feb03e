package io.paylake.formats.file;

import io.paylake.formats.row.Value;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.eventusermodel.FormatTrackingHSSFListener;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.SharedValueRecordBase;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.FormulaError;
import org.jspecify.annotations.Nullable;

/** An {@code .xls} file, read record by record. */
final class XlsWorkbook implements Workbook {
  private final POIFSFileSystem file;
  private final List<BoundSheetRecord> sheets = new ArrayList<>();
  private final FormatTrackingHSSFListener styles =
      new FormatTrackingHSSFListener(record -> {}, Locale.ROOT);
  private final Map<Integer, CellFormat> formats = new HashMap<>();
  private SSTRecord texts = new SSTRecord();
  private boolean since1904;

  XlsWorkbook(Path path) throws IOException {
    file = new POIFSFileSystem(path.toFile(), true);
    try {
      if (file.getRoot().hasEntryCaseInsensitive("EncryptedPackage")) {
        throw new EncryptedDocumentException("encrypted");
      }
      readGlobals();
    } catch (IOException | RuntimeException e) {
      file.close();
      if (e instanceof EncryptedDocumentException) {
        throw new IOException("it has a password. Save it without one.", e);
      }
      throw e;
    }
  }

  private void readGlobals() throws IOException {
    RecordFactoryInputStream records = recordsAt(0);
    for (Record record = records.nextRecord();
        record != null && !(record instanceof EOFRecord);
        record = records.nextRecord()) {
      styles.processRecordInternally(record);
      if (record instanceof BoundSheetRecord sheet && !sheet.isHidden() && !sheet.isVeryHidden()) {
        sheets.add(sheet);
      } else if (record instanceof SSTRecord shared) {
        texts = shared;
      } else if (record instanceof DateWindow1904Record window) {
        since1904 = window.getWindowing() == 1;
      }
    }
  }

  private RecordFactoryInputStream recordsAt(int offset) throws IOException {
    InputStream stream =
        file.createDocumentInputStream(HSSFWorkbook.getWorkbookDirEntryName(file.getRoot()));
    stream.skipNBytes(offset);
    return new RecordFactoryInputStream(stream, false);
  }

  @Override
  public List<String> sheets() {
    return sheets.stream().map(BoundSheetRecord::getSheetname).toList();
  }

  @Override
  public Sheet open(String name) throws IOException {
    return new Rows(recordsAt(sheets.get(sheets().indexOf(name)).getPositionOfBof()));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Cells come in the order of their rows. */
  private final class Rows implements Sheet {
    private final RecordFactoryInputStream records;
    private @Nullable CellValueRecordInterface waiting;

    /** A chart is a stream of records within its sheet's. */
    private int depth;

    private boolean ended;

    Rows(RecordFactoryInputStream records) {
      this.records = records;
    }

    @Override
    public @Nullable SheetRow next() throws IOException {
      CellValueRecordInterface cell = waiting == null ? nextCell() : waiting;
      if (cell == null) {
        return null;
      }
      int index = cell.getRow();
      var row = new SheetRow(index + 1, since1904);
      for (; cell != null && cell.getRow() == index; cell = nextCell()) {
        store(cell, row);
      }
      if (cell != null && cell.getRow() < index) {
        throw new IOException(
            "its cells are not in the order of their rows. Save it again as .xlsx.");
      }
      waiting = cell;
      return row;
    }

    private @Nullable CellValueRecordInterface nextCell() throws IOException {
      while (!ended) {
        Record record = nextRecord();
        depth += record instanceof BOFRecord ? 1 : record instanceof EOFRecord ? -1 : 0;
        ended = depth <= 0;
        if (depth == 1 && record instanceof CellValueRecordInterface cell) {
          return cell;
        }
      }
      return null;
    }

    private Record nextRecord() throws EOFException {
      Record record = records.nextRecord();
      if (record == null) {
        throw new EOFException();
      }
      return record;
    }

    private void store(CellValueRecordInterface cell, SheetRow row) throws IOException {
      int column = cell.getColumn();
      if (cell instanceof LabelSSTRecord shared) {
        row.setText(column, texts.getString(shared.getSSTIndex()).getString());
      } else if (cell instanceof LabelRecord label) {
        row.setText(column, label.getValue());
      } else if (cell instanceof NumberRecord number) {
        row.setNumber(column, spell(number.getValue()), formatOf(cell));
      } else if (cell instanceof BoolErrRecord flag) {
        row.setText(
            column,
            flag.isBoolean()
                ? Boolean.toString(flag.getBooleanValue())
                : FormulaError.forInt(flag.getErrorValue()).getString());
      } else if (cell instanceof FormulaRecord formula) {
        storeResult(formula, row);
      }
    }

    private void storeResult(FormulaRecord formula, SheetRow row) throws IOException {
      int column = formula.getColumn();
      if (formula.hasCachedResultString()) {
        Record record = nextRecord();
        record = record instanceof SharedValueRecordBase ? nextRecord() : record;
        row.setText(column, ((StringRecord) record).getString());
        return;
      }
      switch (formula.getCachedResultType()) {
        case NUMERIC -> row.setNumber(column, spell(formula.getValue()), formatOf(formula));
        case BOOLEAN -> row.setText(column, Boolean.toString(formula.getCachedBooleanValue()));
        case ERROR ->
            row.setText(column, FormulaError.forInt(formula.getCachedErrorValue()).getString());
        default -> row.setText(column, "");
      }
    }

    /** Spells a whole number in all its digits, as far as a double holds them exactly. */
    private static String spell(double number) {
      var value = new Value("");
      value.setDouble(number);
      return value.isEmpty() ? "NaN" : value.toString();
    }

    private CellFormat formatOf(CellValueRecordInterface cell) {
      return formats.computeIfAbsent(
          styles.getFormatIndex(cell), id -> CellFormat.of(id, styles.getFormatString(id)));
    }
  }
}
