package io.paylake.diagnostics.setup;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Times;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.formats.mapping.ValueShapes;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The times and the possible amounts of one input's sampled rows, each parsed once. */
final class RowFigures {
  /** From this size on, a sample is likely to be only a part of its source. */
  private static final int LARGE = 500;

  private final SampledTable table;
  private final List<SampledColumn> moneyColumns;
  private final IdentityHashMap<Map<String, String>, long[]> amounts = new IdentityHashMap<>();
  private final IdentityHashMap<Map<String, String>, Long> times = new IdentityHashMap<>();
  private final Map<String, Map<String, List<Map<String, String>>>> groups = new HashMap<>();

  RowFigures(FieldGuess guess) {
    var shapes = new ValueShapes();
    SampledColumn time = guess.column(Role.TIME);
    table = guess.table();
    moneyColumns = moneyColumns(guess);
    for (Map<String, String> row : table.rows()) {
      amounts.put(
          row,
          moneyColumns.stream().mapToLong(column -> shapes.amountOf(column.in(row))).toArray());
      times.put(row, time == null ? Times.NONE : shapes.timeOf(time.in(row)));
    }
  }

  /** Returns the columns that may hold the amount, with the one that its name suggests first. */
  static List<SampledColumn> moneyColumns(FieldGuess guess) {
    Stream<SampledColumn> others =
        guess.free().stream()
            .filter(
                column ->
                    column.isAmount()
                        && !column.isTime()
                        && !column.isCalled(Names.ID + "|" + Names.USER))
            .filter(column -> column.isCalled("total_fee") || !column.isCalled(Names.NOT_TOTAL));
    return Stream.concat(Stream.ofNullable(guess.column(Role.AMOUNT)), others).toList();
  }

  Map<String, List<Map<String, String>>> groupedBy(SampledColumn column) {
    return groups.computeIfAbsent(column.name(), unused -> table.groupedBy(column));
  }

  long[] amountsIn(Map<String, String> row) {
    return requireNonNull(amounts.get(row));
  }

  long timeOf(Map<String, String> row) {
    return requireNonNull(times.get(row));
  }

  /** Returns whether a row has one of some amounts, in the same unit or in hundredths. */
  boolean hasAmountOf(Map<String, String> row, long[] others) {
    return LongStream.of(amountsIn(row))
        .anyMatch(
            own ->
                own > 0
                    && LongStream.of(others)
                        .anyMatch(
                            other -> other == own || other / 100.0 == own || own / 100.0 == other));
  }

  /** Returns how many different values the likeliest amount has. */
  long distinctAmounts() {
    return moneyColumns.isEmpty()
        ? 0
        : amounts.values().stream()
            .mapToLong(row -> row[0])
            .filter(amount -> amount > 0)
            .distinct()
            .count();
  }

  boolean isLarge() {
    return table.rows().size() >= LARGE;
  }

  /** Returns whether any row of another sample lies within the time of this one. */
  boolean spansAnyOf(RowFigures other) {
    LongSummaryStatistics span =
        times.values().stream()
            .mapToLong(time -> time)
            .filter(time -> time != Times.NONE)
            .summaryStatistics();
    return other.times.values().stream()
        .anyMatch(time -> time >= span.getMin() && time <= span.getMax() + Times.HOUR);
  }
}
