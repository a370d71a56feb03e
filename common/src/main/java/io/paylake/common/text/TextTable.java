package io.paylake.common.text;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A small table with aligned columns. A column that holds only figures is set flush right. */
public final class TextTable {
  private static final Pattern FIGURE = Pattern.compile("|-|[-+]?\\d[\\d,.]* ?(%|x|m?s|[kMG]?B)?");

  private final List<List<String>> rows = new ArrayList<>();

  public TextTable(String... headers) {
    rows.add(List.of(headers));
  }

  /** Adds a row. Longs and ints get thousands separators, and a null is blank. */
  public TextTable row(@Nullable Object... cells) {
    if (cells.length != rows.get(0).size()) {
      throw new IllegalArgumentException(Arrays.toString(cells) + " does not fit " + rows.get(0));
    }
    rows.add(Arrays.stream(cells).map(TextTable::text).toList());
    return this;
  }

  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Returns a share such as {@code 70.12%}, or a dash when the whole is zero. */
  public static String percent(long part, long whole) {
    return whole == 0 ? "-" : String.format(Locale.ROOT, "%.2f%%", 100.0 * part / whole);
  }

  private static String text(@Nullable Object cell) {
    if (cell instanceof Long || cell instanceof Integer) {
      return count(((Number) cell).longValue());
    }
    if (cell instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return cell == null ? "" : cell.toString().replaceAll("\\p{Cc}", " ");
  }

  public void print(PrintWriter out) {
    out.print(this);
    out.flush();
  }

  @Override
  public String toString() {
    List<List<String>> columns = new ArrayList<>();
    for (int index = 0; index < rows.get(0).size(); index++) {
      columns.add(column(index));
    }
    var text = new StringBuilder();
    for (int line = 0; line <= rows.size(); line++) {
      List<String> cells = new ArrayList<>();
      for (List<String> column : columns) {
        cells.add(column.get(line));
      }
      text.append(String.join("  ", cells).stripTrailing()).append('\n');
    }
    return text.toString();
  }

  /** Returns a column's padded cells, with a rule under its header. */
  private List<String> column(int index) {
    List<String> cells = rows.stream().map(row -> row.get(index)).toList();
    int width = cells.stream().mapToInt(TextTable::width).max().orElse(0);
    boolean figures = cells.stream().skip(1).allMatch(FIGURE.asMatchPredicate());
    List<String> padded = new ArrayList<>();
    for (String cell : cells) {
      String padding = " ".repeat(width - width(cell));
      padded.add(figures ? padding + cell : cell + padding);
    }
    padded.add(1, "-".repeat(width));
    return padded;
  }

  private static int width(String text) {
    return text.codePoints().map(point -> isWide(point) ? 2 : 1).sum();
  }

  private static boolean isWide(int point) {
    return switch (Character.UnicodeScript.of(point)) {
      case HAN, HIRAGANA, KATAKANA, HANGUL -> true;
      default -> false;
    };
  }
}
