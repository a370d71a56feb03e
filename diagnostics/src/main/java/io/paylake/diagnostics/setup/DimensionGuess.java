package io.paylake.diagnostics.setup;

import io.paylake.common.config.FieldNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Picks the columns that are worth grouping by. */
final class DimensionGuess {
  private static final int MOST_SUGGESTED = 5;
  private static final int MOST_WAYS_TO_PAY = 40;
  private static final String PROVIDER =
      "(^|_)(provider|gateway|psp|acquirer|processor)(_name|_code)?$|支付渠道";
  private static final String METHOD =
      "^method$|pay(ment)?_?(method|type|way|channel|mode)(_details)?(_type|_name|_code)?$|[支付][付款]方式|metode_pembayaran|zahlungsart";
  private static final String OF_OTHER_THINGS =
      "ship|deliver|fulfil|tax|fraud|risk|login|error|refund";

  private DimensionGuess() {}

  /**
   * Returns the fields that say how a payment was tried, by their column. All blocks give them the
   * same names, and so share those columns.
   *
   * @param failed the failed attempts. A field that only payments have would show every attempt
   *     with it as a success.
   */
  static Map<String, SampledColumn> ofPayments(FieldGuess guess, List<Map<String, String>> failed) {
    Map<String, SampledColumn> picked = new LinkedHashMap<>();
    for (var wanted : List.of(Map.entry("provider", PROVIDER), Map.entry("method", METHOD))) {
      guess.free().stream()
          .filter(
              column ->
                  column.isCalled(wanted.getValue())
                      && !column.isCalled(OF_OTHER_THINGS)
                      && column.isCategory(MOST_WAYS_TO_PAY)
                      && 2 * column.filled() >= guess.table().rows().size()
                      && !column.mostlyMatches(".*(?=\\w*\\d)[^\\W_]{14,}.*")
                      && (failed.isEmpty()
                          || failed.stream().anyMatch(row -> !column.in(row).isEmpty())))
          .findFirst()
          .ifPresent(column -> picked.put(wanted.getKey(), column));
    }
    return picked;
  }

  /** Returns the lines that set some dimensions, and suggest others from these columns. */
  static List<String> lines(Map<String, SampledColumn> picked, List<SampledColumn> unused) {
    Map<String, SampledColumn> others = new LinkedHashMap<>();
    unused.stream()
        .filter(
            column ->
                column.isCategory(100)
                    && !column.isAmount()
                    && !FieldNames.isExpression(column.name())
                    && !picked.containsValue(column))
        .limit(MOST_SUGGESTED)
        .forEach(
            column ->
                others.put(
                    column.label().replaceAll("[^\\p{L}\\p{N}]+", "_").toLowerCase(Locale.ROOT),
                    column));
    List<String> lines = new ArrayList<>();
    if (!picked.isEmpty() || !others.isEmpty()) {
      lines.add("# Columns to keep and group by, as column: field.");
      lines.add(
          picked.isEmpty()
              ? "# dimensions: {" + pairs(others) + "}"
              : "dimensions: {"
                  + pairs(picked)
                  + "}"
                  + (others.isEmpty() ? "" : "  # Or also " + pairs(others)));
    }
    return lines;
  }

  private static String pairs(Map<String, SampledColumn> columns) {
    return columns.entrySet().stream()
        .map(
            each ->
                InitOptions.quote(each.getKey()) + ": " + InitOptions.quote(each.getValue().name()))
        .collect(Collectors.joining(", "));
  }
}
