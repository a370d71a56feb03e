package io.paylake.cli.query;

import io.paylake.cli.console.TextTable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result a page at a time, and stops once nobody reads the output.
 *
 * @param verbatim whether CSV keeps text that a spreadsheet would run as a formula
 */
public record ResultPrinter(PrintWriter out, Format format, boolean verbatim) {
  private static final int PAGE_ROWS = 10_000;
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]");
  private static final Pattern FORMULA = Pattern.compile("(?![-+][\\d.]*$)[-+=@\t\r]");

  /** The forms of output. */
  public enum Format {
    TABLE,
    CSV,
    JSON
  }

  public void print(Rows rows) {
    if (rows.columns().isEmpty()) {
      return;
    }
    List<Row> page = nextPage(rows);
    boolean first = true;
    while ((first || !page.isEmpty()) && !out.checkError()) {
      out.print(
          switch (format) {
            case TABLE -> (first ? "" : "\n") + table(rows.columns(), page);
            case CSV -> (first ? csvLine(new ArrayList<>(rows.columns())) : "") + csv(page);
            case JSON -> (first ? "[" : ",") + json(page);
          });
      first = false;
      page = page.size() < PAGE_ROWS ? List.of() : nextPage(rows);
    }
    out.print(format == Format.JSON ? "\n]\n" : "");
    out.flush();
  }

  private static List<Row> nextPage(Rows rows) {
    List<Row> page = new ArrayList<>();
    Row row;
    while (page.size() < PAGE_ROWS && (row = rows.next()) != null) {
      page.add(row);
    }
    return page;
  }

  private static TextTable table(List<String> columns, List<Row> page) {
    var table = new TextTable(columns.toArray(String[]::new));
    page.forEach(row -> table.row(row.texts().toArray()));
    return table;
  }

  private String csv(List<Row> page) {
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

  private static String json(List<Row> page) {
    var text = new StringJoiner(",");
    for (Row row : page) {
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
