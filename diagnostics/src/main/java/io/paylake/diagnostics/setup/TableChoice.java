package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.config.ConfigException;
import io.paylake.formats.SourceRows;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one input's table, in a change log that holds several.
 *
 * @param field the envelope's field that names a row's table
 * @param tables the table, or all its shards
 */
record TableChoice(String field, List<String> tables, List<Map<String, String>> rows) {

  private static final String OF_OTHER_THINGS =
      "item|detail|line|product|sku|log$|logs$|status|history|refund|return|address|note|comment|meta|coupon|activity|method|config|event|ship|tax|grid";

  /** Returns the tables that have rows in a sample. */
  static List<String> tablesIn(SourceRows source) {
    return source.rows().stream().map(TableChoice::tableOf).distinct().toList();
  }

  /**
   * Picks an input's table by its name.
   *
   * @param named the table that the user named, if any
   */
  static TableChoice of(SourceRows source, Input input, @Nullable String named) {
    List<String> all = tablesIn(source);
    List<String> stems =
        all.stream()
            .map(TableChoice::stem)
            .distinct()
            .filter(stem -> named == null ? fits(stem, input) : stem.equals(stem(named)))
            .toList();
    if (stems.size() != 1) {
      throw new ConfigException(
          "The sample has rows of the tables %s. Say which holds the %s, with --%2$s-table."
              .formatted(InitOptions.list(all), input.label()));
    }
    List<String> tables =
        all.stream().filter(table -> stem(table).equals(stems.get(0))).sorted().toList();
    List<Map<String, String>> rows =
        source.rows().stream().filter(row -> tables.contains(tableOf(row))).toList();
    return new TableChoice(
        SourceRows.TABLE.stream().filter(rows.get(0)::containsKey).findFirst().orElseThrow(),
        tables,
        rows);
  }

  /** Returns whether the name of a table, a sheet or a message says that it holds an input. */
  static boolean fits(String table, Input input) {
    boolean paying = Names.matches(table, Names.PAYING + "|transaction|charge");
    return !Names.matches(table, OF_OTHER_THINGS)
        && switch (input) {
          case ORDERS -> !paying && Names.matches(table, Names.ORDER);
          case PAYMENTS -> paying;
        };
  }

  /** The shards of a table differ in a number at the end. */
  private static String stem(String table) {
    return table.replaceFirst("(_\\d+)+$", "");
  }

  private static String tableOf(Map<String, String> row) {
    return SourceRows.TABLE.stream()
        .map(field -> row.getOrDefault(field, ""))
        .collect(Collectors.joining());
  }
}
