package io.paylake.diagnostics.setup;

import io.paylake.common.expression.RowExpression;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What marks a row as failed or cancelled.
 *
 * @param values the column's values that do, or none if any value does
 */
record Marker(SampledColumn column, List<String> values) {
  static Marker filled(SampledColumn column) {
    return new Marker(column, List.of());
  }

  /** Returns none unless some of the column's values pass the test. */
  static Stream<Marker> of(SampledColumn column, Predicate<String> test) {
    List<String> values = column.values().stream().filter(test).toList();
    return values.isEmpty() ? Stream.empty() : Stream.of(new Marker(column, values));
  }

  boolean marks(Map<String, String> row) {
    return values.isEmpty() ? !column.in(row).isEmpty() : values.contains(column.in(row));
  }

  void addTo(RowFilter condition) {
    if (values.isEmpty()) {
      condition.require(expression(), this::marks);
    } else {
      condition.keep(column.name(), values);
    }
  }

  /**
   * Returns a column with a time's values in the marked rows alone, so that no other row is dated
   * by it.
   */
  SampledColumn restrict(SampledColumn time, SampledTable table) {
    return table.rows().stream().allMatch(row -> marks(row) || time.in(row).isEmpty())
        ? time
        : table.computed(
            "%s ? %s : null".formatted(expression(), RowExpression.reference(time.name())),
            time.label());
  }

  /** Returns a column with one time's values in the marked rows, and another's in the rest. */
  SampledColumn choose(SampledColumn ofMarked, SampledColumn ofOthers, SampledTable table) {
    return table.computed(
        "%s ? %s : %s"
            .formatted(
                expression(),
                RowExpression.reference(ofMarked.name()),
                RowExpression.reference(ofOthers.name())),
        ofOthers.label());
  }

  private String expression() {
    return values.isEmpty()
        ? RowExpression.reference(column.name()) + " != null"
        : RowFilter.isOneOf(column, values);
  }
}
