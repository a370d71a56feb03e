package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.expression.RowExpression;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

  /** Leaves out the rows that a flag or a negative amount marks as refunds. */
  static void leaveOutRefunds(RowFilter filter, @Nullable SampledColumn amount) {
    filter.kept().columns().stream()
        .filter(column -> column.isCalled("^is_(refund|reversal|chargeback|payout)$"))
        .flatMap(flag -> Marker.of(flag, value -> value.matches(StatusWord.YES)))
        .forEach(refunds -> filter.leaveOut(refunds.column(), refunds.values()));
    if (amount != null
        && filter.kept().rows().stream()
            .anyMatch(row -> amount.in(row).startsWith("-") && amount.in(row).length() > 1)) {
      filter.require(
          "(%s == null || !%1$s.startsWith('-'))".formatted(RowExpression.reference(amount.name())),
          row -> !amount.in(row).startsWith("-"));
    }
  }

  /** Leaves out the rows of a test mode, unless the sample has no others. */
  static void leaveOutTests(RowFilter filter) {
    for (SampledColumn column : filter.kept().columns()) {
      Marker.of(column, value -> saysTest(column, value))
          .filter(tests -> !filter.kept().rows().stream().allMatch(tests::marks))
          .forEach(tests -> filter.leaveOut(column, tests.values()));
    }
  }

  private static boolean saysTest(SampledColumn column, String value) {
    if (column.isCalled("^(outer_)?(\\$envelope_)?(is_)?live(_?mode)?$")) {
      return value.matches("(?i)0|n|no|false");
    }
    return column.isCalled("^(outer_)?(is_)?(test(_?mode)?|sandbox)$")
        ? value.matches(StatusWord.YES)
        : column.isCalled("^(outer_)?(mode|env|environment)$") && value.matches("(?i)test|sandbox");
  }

  private static List<String> valuesLike(SampledColumn column, String pattern) {
    return column.values().stream().filter(value -> Names.matches(value, pattern)).toList();
  }
}
