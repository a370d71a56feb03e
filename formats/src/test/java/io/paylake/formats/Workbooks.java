package io.paylake.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.poi.hssf.usermodel.HSSFCell;
import org.apache.poi.hssf.usermodel.HSSFRow;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.DateUtil;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes sheets as two libraries do at their defaults. A cell is text, a number, a date, a time of
 * day, or both.
 */
final class Workbooks {
  private Workbooks() {}

  /** A number that is shown in a format. */
  record Shown(Number number, String format) {}

  static Path write(Path file, Map<String, List<List<Object>>> sheets) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      if (file.toString().endsWith(".xls")) {
        writeXls(new TreeMap<>(sheets), out);
      } else {
        writeXlsx(new TreeMap<>(sheets), out);
      }
    }
    return file;
  }

  private static Object stored(Object value) {
    if (value instanceof LocalDateTime time) {
      return new Shown(DateUtil.getExcelDate(time), "yyyy-mm-dd hh:mm");
    }
    if (value instanceof LocalDate date) {
      return new Shown(DateUtil.getExcelDate(date), "dd/mm/yyyy");
    }
    if (value instanceof LocalTime time) {
      return new Shown(time.toSecondOfDay() / 86_400.0, "h:mm");
    }
    return value instanceof Number number ? new Shown(number, "General") : value;
  }

  private static void writeXlsx(Map<String, List<List<Object>>> sheets, OutputStream out)
      throws IOException {
    try (var workbook = new org.dhatim.fastexcel.Workbook(out, "test", null)) {
      sheets.forEach(
          (name, rows) -> {
            Worksheet sheet = workbook.newWorksheet(name);
            for (int row = 0; row < rows.size(); row++) {
              for (int column = 0; column < rows.get(row).size(); column++) {
                Object value = stored(rows.get(row).get(column));
                if (value instanceof Shown shown) {
                  sheet.value(row, column, shown.number());
                  sheet.style(row, column).format(shown.format()).set();
                } else {
                  sheet.value(row, column, (String) value);
                }
              }
            }
          });
    }
  }

  private static void writeXls(Map<String, List<List<Object>>> sheets, OutputStream out)
      throws IOException {
    try (var workbook = new HSSFWorkbook()) {
      sheets.forEach(
          (name, rows) -> {
            HSSFSheet sheet = workbook.createSheet(name);
            for (int index = 0; index < rows.size(); index++) {
              HSSFRow row = sheet.createRow(index);
              for (Object value : rows.get(index)) {
                HSSFCell cell = row.createCell(row.getPhysicalNumberOfCells());
                if (stored(value) instanceof Shown shown) {
                  cell.setCellValue(shown.number().doubleValue());
                  cell.setCellStyle(workbook.createCellStyle());
                  cell.getCellStyle()
                      .setDataFormat(workbook.createDataFormat().getFormat(shown.format()));
                } else {
                  cell.setCellValue((String) value);
                }
              }
            }
          });
      workbook.write(out);
    }
  }
}
