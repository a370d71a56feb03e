package io.paylake.diagnostics.setup;

import io.paylake.common.config.FieldNames;
import io.paylake.common.expression.RowExpression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A drafted condition, such as {@code where}, and the sampled rows that it keeps. */
final class RowFilter {
  private final Map<String, List<String>> allowed = new LinkedHashMap<>();
  private final Map<String, Predicate<Map<String, String>>> tests = new LinkedHashMap<>();
  private final Map<String, String> notes = new LinkedHashMap<>();
  private final SampledTable all;
  private SampledTable kept;

  RowFilter(SampledTable table) {
    this.all = table;
    this.kept = table;
  }

  RowFilter copy() {
    return without("");
  }

  /** Returns a copy that does not list a field's values. */
  RowFilter without(String field) {
    var copy = new RowFilter(all);
    copy.allowed.putAll(allowed);
    copy.allowed.remove(field);
    copy.tests.putAll(tests);
    copy.kept = all.where(copy::passes);
    return copy;
  }

  SampledTable all() {
    return all;
  }

  boolean passes(Map<String, String> row) {
    return allowed.entrySet().stream()
            .allMatch(each -> each.getValue().contains(row.getOrDefault(each.getKey(), "")))
        && tests.values().stream().allMatch(test -> test.test(row));
  }

  /** Unlike {@link #kept}, this is empty if no row passes. */
  List<Map<String, String>> passing() {
    return all.rows().stream().filter(this::passes).toList();
  }

  /** Returns the fields whose values are listed, with those values. */
  Map<String, List<String>> listed() {
    return allowed;
  }

  boolean requires(String expression) {
    return tests.containsKey(expression);
  }

  SampledTable kept() {
    return kept;
  }

  /** Adds a column that an expression has filled. */
  void add(SampledColumn column) {
    kept = kept.plus(column);
  }

  /** Keeps the rows with some of a column's values. With none, the user has to choose. */
  void keep(SampledColumn column, List<String> values) {
    note(column);
    keep(column.name(), values);
  }

  void keep(String field, List<String> values) {
    allowed.put(field, values);
    kept = kept.where(row -> values.contains(row.getOrDefault(field, "")));
  }

  /**
   * Leaves out the rows with some of a column's values, and so keeps those that the sample does not
   * show.
   */
  void leaveOut(SampledColumn column, List<String> values) {
    note(column);
    require("!(" + isOneOf(column, values) + ")", row -> !values.contains(column.in(row)));
  }

  /** Returns the expression that tests a column for some values. */
  static String isOneOf(SampledColumn column, List<String> values) {
    return RowExpression.reference(column.name())
        + values.stream()
            .map(RowExpression::literal)
            .collect(Collectors.joining(", ", " in [", "]"));
  }

  void require(String expression, Predicate<Map<String, String>> test) {
    tests.put(expression, test);
    kept = kept.where(test);
  }

  private void note(SampledColumn column) {
    notes.putIfAbsent(
        column.name(),
        "# In the sample, %s is one of: %s"
            .formatted(
                SampleReport.printable(column.name()),
                InitOptions.list(all.named(column.name()).orElse(column).values())));
  }

  boolean reads(SampledColumn column) {
    return allowed.containsKey(column.name());
  }

  /** Returns each condition's field, or "expression", with what it keeps. */
  Map<String, String> conditions() {
    Map<String, String> conditions = new LinkedHashMap<>();
    allowed.forEach((field, values) -> conditions.put(field, "[" + InitOptions.list(values) + "]"));
    if (!tests.isEmpty()) {
      conditions.put(FieldNames.EXPRESSION, InitOptions.quote(String.join(" && ", tests.keySet())));
    }
    return conditions;
  }

  String yaml() {
    return conditions().entrySet().stream()
        .map(each -> InitOptions.quote(each.getKey()) + ": " + each.getValue())
        .collect(Collectors.joining(", ", "{", "}"));
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(notes.values());
    if (!conditions().isEmpty()) {
      lines.add("where: " + yaml());
    }
    return lines;
  }
}
