package io.paylake.analytics.query;

import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.views.View;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The tables and views that a statement may read: those whose names occur in it as words. A column
 * or a string with a table's name costs a little time, and does no harm.
 */
record ReferencedTables(Set<TableName> tables, Set<View> views, Set<OpenMetrics> open) {
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** Places where no table can stand. {@code orders} is also a column, of a much smaller table. */
  private static final Pattern NOT_A_TABLE =
      Pattern.compile("\\bsum\\(\\w+\\)|\\bas (orders|payments)\\b| = '\\w+'");

  private static final Pattern LISTING =
      Pattern.compile("show|show_tables|information_schema|sqlite_master|(duckdb|pg)_\\w+");

  static ReferencedTables of(String sql) {
    var needs =
        new ReferencedTables(
            EnumSet.noneOf(TableName.class),
            EnumSet.noneOf(View.class),
            EnumSet.noneOf(OpenMetrics.class));
    needs.add(sql);
    return needs;
  }

  private void add(String sql) {
    Set<String> words =
        WORD.matcher(NOT_A_TABLE.matcher(sql.toLowerCase(Locale.ROOT)).replaceAll(" "))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    boolean all = words.stream().anyMatch(LISTING.asMatchPredicate());
    for (TableName table : TableName.values()) {
      if (all || words.contains(table.label())) {
        tables.add(table);
      }
    }
    for (OpenMetrics table : OpenMetrics.values()) {
      if (all || words.contains(table.label())) {
        open.add(table);
      }
    }
    for (View view : View.values()) {
      if ((all || words.contains(view.label())) && views.add(view)) {
        add(view.sql(Rules.DEFAULT, List.of()).replaceAll("(?m)^ *--.*", ""));
      }
    }
  }
}
