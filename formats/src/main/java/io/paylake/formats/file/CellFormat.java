package io.paylake.formats.file;

import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format says of its number. A workbook keeps times as numbers of days, and
 * may keep an id's zeros only here.
 */
record CellFormat(boolean isDate, boolean showsTime, int paddedTo) {
  static final CellFormat GENERAL = new CellFormat(false, false, 0);

  static CellFormat of(int id, @Nullable String pattern) {
    // These built-in formats are East Asian dates and times, and have no pattern in the file.
    boolean eastAsian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    String text = pattern == null ? "" : pattern;
    return new CellFormat(
        eastAsian || DateUtil.isADateFormat(id, text),
        text.replaceAll("\"[^\"]*\"|\\[\\$[^]]*]", "").matches("(?is).*[h:].*"),
        text.matches("0{2,30}") ? text.length() : 0);
  }
}
