package io.paylake.diagnostics.setup;

import io.paylake.common.Times;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.expression.RowExpression;
import io.paylake.formats.mapping.ValueShapes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which rows of a source are payments that succeeded, with one row or one id for each.
 */
final class PaymentRows {

  private static final int MOST_UNKNOWN_STATES = 10;

  private final RowFilter filter;
  private final RowFilter ownRows;
  private final @Nullable SampledColumn order;
  private final @Nullable SampledColumn id;
  private final @Nullable SampledColumn amount;
  private final @Nullable SampledColumn time;
  private final SourceTraits traits;
  private final ValueShapes shapes = new ValueShapes();
  private @Nullable SampledColumn undecided;

  /** Adds the conditions to a filter, given a first guess at the fields. */
  PaymentRows(RowFilter filter, FieldGuess guess, SourceTraits traits) {
    this.filter = filter;
    this.order = guess.column(Role.ORDER_ID);
    this.id = guess.column(Role.PAYMENT_ID);
    this.amount = guess.column(Role.AMOUNT);
    this.time = guess.column(Role.TIME);
    this.traits = traits;
    for (SampledColumn column :
        traits.holdsBoth() ? List.<SampledColumn>of() : filter.kept().columns()) {
      filter.kept().named(column.name()).filter(StatusWord::isKind).ifPresent(this::chooseKinds);
    }
    ownRows = filter.copy();
    chooseStatuses();
    leaveOutTheRest();
  }

  /** Returns the conditions on what a row is, without those on its status. */
  RowFilter ownRows() {
    return ownRows;
  }

  static String isAbsent(SampledColumn column) {
    return RowExpression.reference(column.name()) + " == null";
  }

  /** Returns the status column whose values do not tell which rows succeeded, if there is one. */
  Optional<SampledColumn> undecided() {
    return Optional.ofNullable(undecided);
  }

  /**
   * Where the types say nothing of success, as the kinds of sale in a statement do, only refunds
   * are left out.
   */
  private void chooseKinds(SampledColumn kind) {
    List<String> successes = StatusWord.SUCCESS.in(kind);
    boolean ofEvents =
        kind.values().stream()
            .anyMatch(value -> Names.matches(value, "_(succe|fail|creat|complet|captur|paid)"));
    if (!successes.isEmpty()
        && (ofEvents
            || kind.isCalled("event|topic|action")
            || StatusWord.UNKNOWN.in(kind).isEmpty())) {
      filter.keep(kind, withoutTwins(kind, successes));
    } else if (!StatusWord.REFUND.in(kind).isEmpty()) {
      filter.leaveOut(kind, StatusWord.REFUND.in(kind));
    }
  }

  /**
   * One status decides. Another may lag behind it or be absent for some methods, so that can only
   * add failures.
   */
  private void chooseStatuses() {
    SampledTable timed = filter.kept().where(this::hasTime);
    boolean timeTells =
        time != null
            && Names.namesSuccess(time.label())
            && timed.rows().size() < filter.kept().rows().size();
    List<SampledColumn> statuses =
        timed.columns().stream()
            .filter(this::mayBeStatus)
            .sorted(
                Comparator.comparing(
                        (SampledColumn status) -> status.filled() < timed.rows().size())
                    .thenComparing(status -> StatusWord.SUCCESS.in(status).isEmpty())
                    .thenComparing(status -> StatusWord.FAILED.in(status).isEmpty())
                    .thenComparing(status -> status.values().size() == 1))
            .toList();
    boolean decided =
        timeTells
            || filter.kept().columns().stream()
                .anyMatch(
                    column -> filter.reads(column) && !StatusWord.SUCCESS.in(column).isEmpty());
    if (statuses.isEmpty() || 2 * statuses.get(0).filled() < timed.rows().size()) {
      leaveOutMarkedFailures(decided);
      return;
    }
    chooseValues(statuses.get(0), timeTells, decided);
    for (SampledColumn other : statuses.subList(1, statuses.size())) {
      filter
          .kept()
          .named(other.name())
          .filter(status -> undecided == null && !StatusWord.FAILED.in(status).isEmpty())
          .ifPresent(status -> filter.leaveOut(status, StatusWord.FAILED.in(status)));
    }
  }

  /**
   * Takes whether only payments that succeeded have the time, and whether that or their type has
   * singled them out already.
   */
  private void chooseValues(SampledColumn status, boolean timeTells, boolean decided) {
    List<String> paid = new ArrayList<>(paidValues(status));
    boolean anyFailed = !StatusWord.FAILED.in(status).isEmpty();
    if (timeTells && !anyFailed && (paid.isEmpty() || traits.holdsBoth())) {
      return;
    }
    if (timeTells && !anyFailed) {
      // These have a time of payment, so they were closed only after it.
      paid.addAll(StatusWord.UNKNOWN.in(status));
      StatusWord.UNPAID.in(status).stream()
          .filter(value -> Names.matches(value, "closed|cancel|关闭|取消"))
          .forEach(paid::add);
    }
    boolean unclear =
        paid.isEmpty()
            ? anyFailed
                || (!decided
                    && (status.values().size() > 1 || !StatusWord.UNPAID.in(status).isEmpty()))
            : StatusWord.UNKNOWN.in(status).stream()
                .anyMatch(value -> !paid.contains(value) && endsPayments(status, value, paid));
    if (unclear) {
      leaveToUser(status);
    } else if (!paid.isEmpty()) {
      filter.keep(status, paid);
    }
  }

  /**
   * Returns whether a value is the last word on most of its orders, so that it matters what it
   * means.
   */
  private boolean endsPayments(SampledColumn status, String value, List<String> paid) {
    Set<String> settled =
        idsByOrder(
                status,
                Stream.concat(paid.stream(), StatusWord.FAILED.in(status).stream()).toList())
            .keySet();
    Set<String> orders = idsByOrder(status, List.of(value)).keySet();
    return !status.mostlyMatches("(?i)[01yn]|yes|no")
        && 2 * orders.stream().filter(each -> !settled.contains(each)).count() > orders.size();
  }

  /** With no status, a failure shows in a field that only failures fill. */
  private void leaveOutMarkedFailures(boolean decided) {
    filter
        .kept()
        .first(
            column ->
                !decided
                    && column.isCalled("(^|_)(fail|error|declin|reject)")
                    && column.filled() < filter.kept().rows().size()
                    && !column.isAmount())
        .ifPresent(column -> filter.require(isAbsent(column), row -> column.in(row).isEmpty()));
  }

  /**
   * If some orders seem to be paid twice, and one column tells their rows apart, it marks failures
   * or refunds in words that are not known.
   */
  void doubtTwicePaid() {
    SampledTable kept = filter.kept();
    if (order == null || traits.holdsBoth() || undecided != null) {
      return;
    }
    Collection<List<Map<String, String>>> orders = kept.groupedBy(order).values();
    List<List<Map<String, String>>> twice =
        orders.stream()
            .filter(
                rows -> distinct(rows, id == null ? time : id) > 1 && distinct(rows, amount) == 1)
            .toList();
    kept.first(
            column ->
                20 * twice.size() >= orders.size()
                    && column.isCategory(MOST_UNKNOWN_STATES)
                    && !column.equals(kept.named(order.name()).orElse(null))
                    && !filter.reads(column)
                    && !column.isCalled(
                        "method|channel|wallet|brand|bank|card|provider|gateway|instal|part|seq|"
                            + Names.MONEY)
                    && 10 * twice.stream().filter(rows -> distinct(rows, column) > 1).count()
                        > 9L * twice.size())
        .ifPresent(this::leaveToUser);
  }

  private static long distinct(List<Map<String, String>> rows, @Nullable SampledColumn column) {
    return rows.stream().map(row -> valueOf(column, row)).distinct().count();
  }

  private void leaveToUser(SampledColumn status) {
    undecided = status;
    filter.keep(status, List.of());
  }

  private boolean mayBeStatus(SampledColumn column) {
    return !filter.reads(column)
        && (StatusWord.isStatus(column, traits.holdsBoth())
            || (column.isCalled("^column")
                && column.isCategory(20)
                && !StatusWord.SUCCESS.in(column).isEmpty()));
  }

  private List<String> paidValues(SampledColumn status) {
    List<String> successes =
        status.isCalled("status|state|result|outcome") || !status.mostlyMatches("(?i)[01yn]|yes|no")
            ? withoutTwins(status, StatusWord.SUCCESS.in(status))
            : status.values().stream().filter(value -> value.matches(StatusWord.YES)).toList();
    Stream<String> refunded =
        StatusWord.REFUND.in(status).stream()
            .filter(value -> !successes.isEmpty() && showsPayments(status, value, successes));
    return Stream.concat(successes.stream(), refunded).toList();
  }

  /**
   * A refunded payment was paid. A refund has a row of its own, beside its payment's, or no
   * positive amount.
   */
  private boolean showsPayments(SampledColumn status, String value, List<String> successes) {
    Map<String, Set<String>> paid = idsByOrder(status, successes);
    List<Map<String, String>> rows = rowsWith(status, List.of(value));
    return 2
            * rows.stream()
                .filter(
                    row ->
                        amount == null
                            || shapes.amountOf(amount.in(row)) > 0
                            || !shapes.isAmount(amount.in(row)))
                .filter(
                    row ->
                        !paid.containsKey(valueOf(order, row))
                            || (id != null
                                && paid.getOrDefault(valueOf(order, row), Set.of())
                                    .contains(id.in(row))))
                .count()
        > rows.size();
  }

  /**
   * Where two kinds of row report the same payments under different ids, only one kind may count.
   */
  private List<String> withoutTwins(SampledColumn column, List<String> values) {
    List<String> kept = new ArrayList<>(values);
    for (String first : order == null ? List.<String>of() : values) {
      for (String second : values.subList(values.indexOf(first) + 1, values.size())) {
        Map<String, Set<String>> one = idsByOrder(column, List.of(first));
        Map<String, Set<String>> other = idsByOrder(column, List.of(second));
        long twins =
            one.entrySet().stream()
                .filter(
                    each ->
                        other.containsKey(each.getKey())
                            && (id == null
                                || Collections.disjoint(each.getValue(), other.get(each.getKey()))))
                .count();
        if (2 * twins > Math.min(one.size(), other.size())
            && kept.containsAll(List.of(first, second))) {
          boolean alike =
              4 * Math.abs(one.size() - other.size()) <= Math.max(one.size(), other.size());
          long lead = medianLead(column, first, second);
          boolean firstWins =
              !alike
                  ? one.size() > other.size()
                  : lead != 0 ? lead > 0 : !Names.matches(second, Names.PAYING);
          kept.remove(firstWins ? second : first);
        }
      }
    }
    return kept;
  }

  /** Returns by how many whole minutes one kind of row typically precedes another of its order. */
  private long medianLead(SampledColumn column, String first, String second) {
    Map<String, Long> times = new HashMap<>();
    rowsWith(column, List.of(first))
        .forEach(row -> times.put(valueOf(order, row), shapes.timeOf(valueOf(time, row))));
    long[] leads =
        rowsWith(column, List.of(second)).stream()
            .filter(row -> times.containsKey(valueOf(order, row)))
            .mapToLong(
                row ->
                    shapes.timeOf(valueOf(time, row)) - times.getOrDefault(valueOf(order, row), 0L))
            .sorted()
            .toArray();
    // A row's time of creation says nothing of when it succeeded.
    return leads.length == 0
            || (time != null
                && filter.kept().columns().stream().filter(SampledColumn::isTime).count() > 1
                && time.isCalled(Names.STARTING))
        ? 0
        : leads[leads.length / 2] / Times.MINUTE;
  }

  /** A row with no time of payment is no payment. */
  private void leaveOutTheRest() {
    OwnRows.leaveOutRefunds(filter, amount);
    SampledColumn paid = time;
    if (paid != null
        && Names.namesSuccess(paid.label())
        && !traits.holdsBoth()
        && !traits.isChangeLog()
        && !FieldNames.isExpression(paid.name())
        && filter.kept().rows().stream()
            .anyMatch(row -> paid.in(row).isEmpty() && !valueOf(order, row).isEmpty())) {
      filter.require(RowExpression.reference(paid.name()) + " != null", this::hasTime);
    }
  }

  private boolean hasTime(Map<String, String> row) {
    return time == null || !shapes.isPlaceholder(time.in(row));
  }

  private List<Map<String, String>> rowsWith(SampledColumn column, List<String> values) {
    return filter.kept().rows().stream().filter(row -> values.contains(column.in(row))).toList();
  }

  private Map<String, Set<String>> idsByOrder(SampledColumn column, List<String> values) {
    return rowsWith(column, values).stream()
        .collect(
            Collectors.groupingBy(
                row -> valueOf(order, row),
                Collectors.mapping(row -> valueOf(id, row), Collectors.toSet())));
  }

  private static String valueOf(@Nullable SampledColumn column, Map<String, String> row) {
    return column == null ? "" : column.in(row);
  }
}
