package io.paylake.diagnostics.setup;

import io.paylake.common.Times;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.expression.RowExpression;
import io.paylake.formats.mapping.ValueShapes;
import java.util.ArrayList;
import java.util.Collections;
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
  private final RowFilter filter;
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
    chooseStatuses();
    leaveOutTheRest();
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

  private void chooseStatuses() {
    boolean timeTells =
        time != null
            && Names.namesSuccess(time.label())
            && filter.kept().rows().stream().anyMatch(row -> !hasTime(row));
    boolean decided =
        timeTells
            || filter.kept().columns().stream()
                .anyMatch(
                    column -> filter.reads(column) && !StatusWord.SUCCESS.in(column).isEmpty());
    SampledColumn unknown = null;
    for (SampledColumn column : filter.kept().columns()) {
      SampledColumn status =
          filter
              .kept()
              .where(this::hasTime)
              .named(column.name())
              .filter(this::mayBeStatus)
              .orElse(null);
      if (status == null
          || status.filled() < filter.kept().where(this::hasTime).rows().size() / 2) {
        continue;
      }
      List<String> paid = paidValues(status);
      boolean anyUnpaid =
          !StatusWord.FAILED.in(status).isEmpty() || !StatusWord.UNPAID.in(status).isEmpty();
      if (!paid.isEmpty()
          && !(traits.holdsBoth() && timeTells && StatusWord.FAILED.in(status).isEmpty())) {
        filter.keep(status, paid);
        decided = true;
      } else if (paid.isEmpty()
          && unknown == null
          && !status.isCalled("^column")
          && (anyUnpaid || status.values().size() > 1)) {
        unknown = status;
      }
    }
    if (unknown != null && (!decided || !StatusWord.FAILED.in(unknown).isEmpty())) {
      undecided = unknown;
      filter.keep(unknown, List.of());
    }
  }

  private boolean mayBeStatus(SampledColumn column) {
    return !filter.reads(column)
        && (StatusWord.isStatus(column, traits.holdsBoth())
            || (column.isCalled("^column") && column.isCategory(20)));
  }

  private List<String> paidValues(SampledColumn status) {
    List<String> successes =
        status.isCalled("status|state|result|outcome") || !status.mostlyMatches("(?i)[01yn]|yes|no")
            ? withoutTwins(status, StatusWord.SUCCESS.in(status))
            : status.values().stream().filter(value -> value.matches("(?i)1|y|yes")).toList();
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
                            || (id != null && paid.get(valueOf(order, row)).contains(id.in(row))))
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

  /** A negative amount is a refund, and a row with no time of payment is no payment. */
  private void leaveOutTheRest() {
    List<Map<String, String>> rows = filter.kept().rows();
    SampledColumn money = amount;
    if (money != null
        && rows.stream()
            .anyMatch(row -> money.in(row).startsWith("-") && money.in(row).length() > 1)) {
      filter.require(
          "(%s == null || !%1$s.startsWith('-'))".formatted(RowExpression.reference(money.name())),
          row -> !money.in(row).startsWith("-"));
    }
    SampledColumn paid = time;
    if (paid != null
        && Names.namesSuccess(paid.label())
        && !traits.holdsBoth()
        && !traits.isChangeLog()
        && !FieldNames.isExpression(paid.name())
        && rows.stream()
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
