package io.paylake.diagnostics.setup;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source's rows are.
 *
 * @param holdsBoth whether one row is both an order and its payment
 * @param isChangeLog whether the format is one of changes to a table
 * @param hasStatus whether a column tells the rows that succeeded from others
 * @param hasSteps whether one record has several rows, one for each thing that happened to it
 */
record SourceTraits(boolean holdsBoth, boolean isChangeLog, boolean hasStatus, boolean hasSteps) {
  static SourceTraits of(
      SampledTable table, @Nullable SampledColumn order, boolean holdsBoth, boolean isChangeLog) {
    List<SampledColumn> states =
        table.columns().stream()
            .filter(column -> StatusWord.isStatus(column, holdsBoth) || StatusWord.isKind(column))
            .toList();
    boolean steps =
        order != null
            && states.stream()
                .anyMatch(column -> 2 * table.variesWithin(order, column) >= order.values().size());
    return new SourceTraits(
        holdsBoth,
        isChangeLog,
        states.stream().anyMatch(column -> StatusWord.isStatus(column, holdsBoth)),
        isChangeLog
            || steps
            || states.stream().anyMatch(column -> column.isCalled("event|^outer_")));
  }
}
