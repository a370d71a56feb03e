package io.paylake.analytics.query;

import io.paylake.common.text.TextTable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result a page at a time, and stops once nobody reads the output.
 *
 * @param verbatim whether CSV keeps text that a spreadsheet would run as a formula
 */
public record ResultPrinter(PrintWriter out, Style format, boolean verbatim) {
  private static final int PAGE_ROWS = 10_000;
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]");
  private static final Pattern FORMULA = Pattern.compile("(?![-+][\\d.]*$)[-+=@\t\r]");

  /** The forms of output. */
  public enum Style {
    TABLE,
    CSV,
    JSON
  }

  public void print(ResultRows rows) {
    if (!rows.columns().isEmpty()) {
      print(rows.columns(), rows::next);
    }
  }

  public void print(List<String> columns, List<ResultRow> rows) {
    Iterator<ResultRow> each = rows.iterator();
    print(columns, () -> each.hasNext() ? each.next() : null);
  }

  private void print(List<String> columns, Supplier<@Nullable ResultRow> rows) {
    List<ResultRow> page = nextPage(rows);
    boolean first = true;
    while ((first || !page.isEmpty()) && !out.checkError()) {
      out.print(
          switch (format) {
            case TABLE -> (first ? "" : "\n") + table(columns, page);
            case CSV -> (first ? csvLine(new ArrayList<>(columns)) : "") + csv(page);
            case JSON -> (first ? "[" : ",") + json(page);
          });
      first = false;
      page = page.size() < PAGE_ROWS ? List.of() : nextPage(rows);
    }
    out.print(format == Style.JSON ? "\n]\n" : "");
    out.flush();
  }

  private static List<ResultRow> nextPage(Supplier<@Nullable ResultRow> rows) {
    List<ResultRow> page = new ArrayList<>();
    ResultRow row;
    while (page.size() < PAGE_ROWS && (row = rows.get()) != null) {
      page.add(row);
    }
    return page;
  }

  private static TextTable table(List<String> columns, List<ResultRow> page) {
    var table = new TextTable(columns.toArray(String[]::new));
    page.forEach(row -> table.row(row.texts().toArray()));
    return table;
  }

  private String csv(List<ResultRow> page) {
    var text = new StringBuilder();
    page.forEach(row -> text.append(csvLine(row.values())));
    return text.toString();
  }

  private String csvLine(List<@Nullable Object> values) {
    var line = new StringJoiner(",", "", "\n");
    for (Object value : values) {
      String text = Values.text(value);
      if (!verbatim && !(value instanceof Number) && FORMULA.matcher(text).lookingAt()) {
        text = "'" + text;
      }
      boolean quoted = NEEDS_QUOTES.matcher(text).find() || (text.isEmpty() && value != null);
      line.add(quoted ? '"' + text.replace("\"", "\"\"") + '"' : text);
    }
    return line.toString();
  }

  private static String json(List<ResultRow> page) {
    var text = new StringJoiner(",");
    for (ResultRow row : page) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (int index = 0; index < row.columns().size(); index++) {
        String name = row.columns().get(index);
        while (object.containsKey(name)) {
          name += "_";
        }
        object.put(name, row.values().get(index));
      }
      text.add("\n" + Values.json(object));
    }
    return text.toString();
  }
}
