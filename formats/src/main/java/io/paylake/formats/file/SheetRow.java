package io.paylake.formats.file;

import io.paylake.common.Times;
import io.paylake.formats.message.Cells;
import io.paylake.formats.message.CsvCells;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** One row of a sheet, with its cells as values. */
final class SheetRow implements Cells {
  private static final int MOST_COLUMNS = 16_384;
  private static final long DAYS_FROM_1900_TO_1970 = 25_569;
  private static final long DAYS_FROM_1904_TO_1970 = 24_107;
  private static final String UNCOMPUTED = "=?";
  private static final int LAST_DAY = 2_958_465;

  /** A spreadsheet keeps 15 digits, and puts zeros for the rest. */
  private static final MathContext KEPT_DIGITS = new MathContext(15);

  private static final double LEAST_WITH_MORE_DIGITS = 1e15;

  private final long number;
  private final boolean since1904;
  private final BitSet uncomputed = new BitSet();
  private final List<Value> cells = new ArrayList<>();

  /** Starts the row with this number, counted from 1. */
  SheetRow(long number, boolean since1904) {
    this.number = number;
    this.since1904 = since1904;
  }

  long number() {
    return number;
  }

  void setText(int column, String text) {
    String stripped = CsvCells.withoutPadding(text);
    if (!stripped.isEmpty()) {
      cell(column).set(Kind.TEXT, stripped);
    }
  }

  /** Marks a formula whose result the file does not hold. */
  void setUncomputed(int column) {
    cell(column).set(Kind.TEXT, UNCOMPUTED);
    uncomputed.set(column);
  }

  boolean isUncomputed(int column) {
    return uncomputed.get(column);
  }

  /** Takes a number as the file spells it. */
  void setNumber(int column, String spelling, CellFormat format) {
    double number = Double.parseDouble(spelling);
    Value cell = cell(column);
    if (format.isDate() && number >= 0 && number <= LAST_DAY) {
      setTime(cell, Math.round(number * Times.DAY), format);
    } else if (!Double.isFinite(number)) {
      cell.set(Kind.TEXT, spelling);
    } else if (Math.abs(number) < LEAST_WITH_MORE_DIGITS) {
      String plain = new BigDecimal(number, KEPT_DIGITS).stripTrailingZeros().toPlainString();
      cell.set(
          Kind.NUMBER,
          number >= 0 && number == Math.rint(number)
              ? StringUtils.leftPad(plain, format.paddedTo(), '0')
              : plain);
    } else if (spelling.matches("\\d{15}\\d*[1-9]\\d*")) {
      cell.set(Kind.NUMBER, spelling);
    } else {
      // In this spelling it is refused as an id, which it can no longer be trusted to be.
      cell.set(Kind.NUMBER, String.format(Locale.ROOT, "%.14E", number));
    }
  }

  /** A date alone and a time of day alone become text, which an expression can join. */
  private void setTime(Value cell, long millis, CellFormat format) {
    long local = millis - (since1904 ? DAYS_FROM_1904_TO_1970 : DAYS_FROM_1900_TO_1970) * Times.DAY;
    if (millis < Times.DAY) {
      cell.set(
          Kind.TEXT,
          DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(millis * 1_000_000)));
    } else if (local % Times.DAY == 0 && !format.showsTime()) {
      cell.setDate(local / Times.DAY);
    } else {
      cell.set(Kind.LOCAL_TIME, local);
    }
  }

  private Value cell(int column) {
    Objects.checkIndex(column, MOST_COLUMNS);
    while (cells.size() <= column) {
      var blank = new Value("");
      blank.set(Kind.TEXT);
      cells.add(blank);
    }
    return cells.get(column);
  }

  /** Drops the cells from a column on. */
  void cutAt(int column) {
    cells.subList(Math.min(column, cells.size()), cells.size()).clear();
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
  }

  @Override
  public int filled() {
    return cells.size();
  }

  @Override
  public Value get(int index) {
    return cells.get(index);
  }
}
