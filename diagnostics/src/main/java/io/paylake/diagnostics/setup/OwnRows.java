package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the rows of a source that are one input's records at all, among other events or a tool's
 * own notices.
 */
final class OwnRows {
  /** Names of the event that places an order, and of the event that pays for one. */
  private static final String PLACED = "^(orders?_?)?(created?|placed|new)$|^order$";

  private static final String PAID =
      "^((trade|pay|payment|order)_?)?(success(ful)?|succeeded|paid|completed|captured|settled|received)$|^(pay|payment)$";

  private OwnRows() {}

  /**
   * In a source of both inputs, keeps one input's events. Returns false if the rows are not told
   * apart so.
   */
  static boolean splitEvents(RowFilter filter, Input input) {
    SampledTable table = filter.kept();
    boolean oneTime = table.columns().stream().filter(SampledColumn::isTime).count() == 1;
    Optional<SampledColumn> events =
        table.first(
            column ->
                column.isCategory(20)
                    && !valuesLike(column, PLACED).isEmpty()
                    && !valuesLike(column, PAID).isEmpty()
                    && (oneTime || column.isCalled("event|type|kind")));
    events.ifPresent(
        column ->
            filter.keep(
                column,
                valuesLike(
                    column,
                    switch (input) {
                      case ORDERS -> PLACED;
                      case PAYMENTS -> PAID;
                    })));
    return events.isPresent();
  }

  /** Where each event of an order has its own time, keeps the one that places it. */
  static void keepPlacing(RowFilter filter, SampledColumn id, SampledColumn time) {
    SampledTable table = filter.kept();
    if (table.variesWithin(id, time) > 0) {
      table
          .first(
              column ->
                  (StatusWord.isKind(column) || StatusWord.isStatus(column, false))
                      && table.variesWithin(id, column) > 0
                      && !valuesLike(column, PLACED).isEmpty())
          .ifPresent(column -> filter.keep(column, valuesLike(column, PLACED)));
    }
  }

  /**
   * Leaves out the rows that have neither an id nor a time, if the value of one column marks them.
   */
  static void leaveOutNotices(RowFilter filter, SampledColumn id, SampledColumn time) {
    SampledTable all = filter.kept();
    Predicate<Map<String, String>> isNotice = row -> id.in(row).isEmpty() && time.in(row).isEmpty();
    List<Map<String, String>> notices = all.rows().stream().filter(isNotice).toList();
    all.where(isNotice.negate()).columns().stream()
        .filter(
            column ->
                !notices.isEmpty()
                    && StatusWord.isKind(column)
                    && notices.stream()
                        .noneMatch(
                            row ->
                                column.in(row).isEmpty()
                                    || column.values().contains(column.in(row))))
        .min(Comparator.comparingInt(column -> column.values().size()))
        .ifPresent(column -> filter.keep(all.named(column.name()).orElseThrow(), column.values()));
  }

  private static List<String> valuesLike(SampledColumn column, String pattern) {
    return column.values().stream().filter(value -> Names.matches(value, pattern)).toList();
  }
}
