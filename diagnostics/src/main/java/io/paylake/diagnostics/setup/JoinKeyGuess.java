package io.paylake.diagnostics.setup;

import io.paylake.common.Times;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields by which payments name their orders: a pair whose values overlap. Two counters
 * overlap by chance, so the amounts and times of the rows that a pair joins must bear it out. Names
 * only choose among the pairs that do about as well.
 */
final class JoinKeyGuess {
  private static final int ENOUGH = 3;
  private static final int MOST_COLUMNS = 25;
  private static final int MOST_MENDED_COLUMNS = 3;
  private static final long PROMPT = 15 * Times.MINUTE;
  private static final String NAMES_AN_ORDER =
      Names.ORDER
          + "|invoice|merchant_(ref|txn|trans)|(client|external|custom)_?(ref|id)|receipt|checkout|cart|increment";
  private static final String NEVER_A_KEY =
      "^(?!.*(client_ref|"
          + Names.ORDER
          + ")).*"
          + Names.USER
          + "|mail|phone|address|status|quantity|"
          + Names.MONEY
          + "|"
          + Names.CURRENCY;

  private final FieldGuess orders;
  private final FieldGuess payments;
  private final RowFigures orderFigures;
  private final RowFigures paymentFigures;
  private final boolean amountsTell;

  /**
   * Two columns, and how many of the payments' values bear them out.
   *
   * @param joined the first order row of each payment row that has one
   */
  record Pair(
      SampledColumn order,
      SampledColumn payment,
      int matched,
      int sameAmount,
      int prompt,
      IdentityHashMap<Map<String, String>, Map<String, String>> joined) {
    int score() {
      return matched + 2 * sameAmount + prompt;
    }

    int paymentNameRank() {
      return payment.isCalled("^order_id$")
          ? 3
          : payment.isCalled(NAMES_AN_ORDER) ? 2 : payment.isCalled("ref") ? 1 : 0;
    }

    int orderNameRank() {
      return order.isCalled("^order_id$") ? 2 : order.isCalled(Names.ORDER + "|^id$") ? 1 : 0;
    }

    int mends() {
      return (FieldNames.isExpression(order.name()) ? 2 : 0)
          + (FieldNames.isExpression(payment.name()) ? 1 : 0);
    }

    String describe() {
      return "%s with %s (%d of %d values match)"
          .formatted(payment.name(), order.name(), matched, payment.values().size());
    }
  }

  /**
   * What the samples show.
   *
   * @param key null where the evidence is weak
   */
  record Result(@Nullable Pair key, List<Pair> candidates) {}

  private JoinKeyGuess(FieldGuess orders, FieldGuess payments) {
    this.orders = orders;
    this.payments = payments;
    this.orderFigures = new RowFigures(orders);
    this.paymentFigures = new RowFigures(payments);
    this.amountsTell =
        orderFigures.distinctAmounts() >= ENOUGH && paymentFigures.distinctAmounts() > 0;
  }

  /**
   * Takes first guesses at both inputs. If {@code orderIdIsSet}, another block has settled the
   * orders' side.
   */
  static Result between(FieldGuess orders, FieldGuess payments, boolean orderIdIsSet) {
    return new JoinKeyGuess(orders, payments).find(orderIdIsSet);
  }

  private Result find(boolean orderIdIsSet) {
    List<SampledColumn> ids =
        orderIdIsSet
            ? Stream.ofNullable(orders.column(Role.ORDER_ID)).toList()
            : candidates(orders);
    List<SampledColumn> references = candidates(payments);
    List<Pair> pairs = new ArrayList<>();
    ids.forEach(id -> references.forEach(reference -> pairs.add(pair(id, reference))));
    pairs.removeIf(pair -> pair.matched() == 0);
    Optional<Pair> plain = best(pairs);
    if (plain.isEmpty()
        || plain.get().matched() < plain.get().payment().values().size()
        || !plain.get().payment().isCalled(NAMES_AN_ORDER)) {
      boolean sure = plain.filter(pair -> pair.payment().isCalled(NAMES_AN_ORDER)).isPresent();
      for (SampledColumn id : sure ? List.of(plain.get().order()) : likeliest(ids)) {
        for (SampledColumn reference :
            sure ? List.of(plain.get().payment()) : likeliest(references)) {
          pairs.addAll(mended(pair(id, reference), orderIdIsSet));
        }
      }
    }
    List<Pair> candidates =
        pairs.stream().sorted(Comparator.comparingInt(Pair::score).reversed()).limit(5).toList();
    Optional<Pair> best = best(pairs);
    return new Result(
        best.isPresent()
            ? best.filter(pair -> !hasRival(pair, pairs)).orElse(null)
            : byNamesAlone(),
        candidates);
  }

  private static List<SampledColumn> candidates(FieldGuess guess) {
    SampledColumn named = guess.column(Role.ORDER_ID);
    Stream<SampledColumn> others =
        guess.table().columns().stream()
            .filter(
                column ->
                    FieldGuess.mayBeId(column)
                        && !column.isCalled(NEVER_A_KEY)
                        && !column.mostlyMatches("-?\\d+[.,]\\d*[1-9]\\d*"))
            .filter(
                column ->
                    4 * column.values().size() > column.filled()
                        || (column.isCalled(Names.ID) && column.values().size() > 20))
            .sorted(
                Comparator.comparing((SampledColumn column) -> !column.isCalled(NAMES_AN_ORDER))
                    .thenComparing(column -> !column.isCalled(Names.ID + "|name|desc")));
    return Stream.concat(Stream.ofNullable(named), others).distinct().limit(MOST_COLUMNS).toList();
  }

  private static List<SampledColumn> likeliest(List<SampledColumn> columns) {
    return columns.subList(0, Math.min(MOST_MENDED_COLUMNS, columns.size()));
  }

  /**
   * Returns the mends that join more rows than the plain pair does, where the further rows bear
   * that out.
   */
  private List<Pair> mended(Pair plain, boolean orderIdIsSet) {
    Stream<Pair> ofPayments =
        IdMends.towards(plain.order(), plain.payment()).stream()
            .map(mend -> pair(plain.order(), computed(payments, mend, plain.payment())));
    // Different orders must keep different ids.
    Stream<Pair> ofOrders =
        orderIdIsSet || plain.matched() > 0
            ? Stream.empty()
            : IdMends.towards(plain.payment(), plain.order()).stream()
                .map(mend -> pair(computed(orders, mend, plain.order()), plain.payment()))
                .filter(pair -> pair.order().values().size() == plain.order().values().size());
    return Stream.concat(ofPayments, ofOrders)
        .filter(
            pair ->
                pair.joined().size() > plain.joined().size()
                    && pair.joined().keySet().containsAll(plain.joined().keySet()))
        .filter(
            pair ->
                !amountsTell
                    || 2 * (pair.sameAmount() - plain.sameAmount())
                        >= pair.matched() - plain.matched())
        .toList();
  }

  private static SampledColumn computed(FieldGuess guess, String expression, SampledColumn from) {
    return guess.table().computed(expression, from.label());
  }

  private Pair pair(SampledColumn id, SampledColumn reference) {
    Map<String, List<Map<String, String>>> ordersById = orderFigures.groupedBy(id);
    var joined = new IdentityHashMap<Map<String, String>, Map<String, String>>();
    List<Long> delays = new ArrayList<>();
    int matched = 0;
    int sameAmount = 0;
    for (var group : paymentFigures.groupedBy(reference).entrySet()) {
      List<Map<String, String>> rows = ordersById.getOrDefault(group.getKey(), List.of());
      if (!rows.isEmpty()) {
        matched++;
        group.getValue().forEach(row -> joined.put(row, rows.get(0)));
        Map<String, String> payment = group.getValue().get(0);
        sameAmount +=
            rows.stream()
                    .anyMatch(
                        order -> orderFigures.hasAmountOf(order, paymentFigures.amountsIn(payment)))
                ? 1
                : 0;
        if (orderFigures.timeOf(rows.get(0)) != Times.NONE
            && paymentFigures.timeOf(payment) != Times.NONE) {
          delays.add(paymentFigures.timeOf(payment) - orderFigures.timeOf(rows.get(0)));
        }
      }
    }
    // The inputs' zones may differ, so a delay is held against the typical one.
    long typical = delays.isEmpty() ? 0 : delays.stream().sorted().toList().get(delays.size() / 2);
    return new Pair(
        id,
        reference,
        matched,
        sameAmount,
        (int) delays.stream().filter(delay -> Math.abs(delay - typical) <= PROMPT).count(),
        joined);
  }

  private boolean isCredible(Pair pair) {
    boolean most = 2 * pair.matched() >= pair.payment().values().size();
    boolean borneOut = amountsTell && 2 * pair.sameAmount() > pair.matched();
    if (pair.payment().isCalled(NAMES_AN_ORDER)
        || pair.payment().equals(payments.column(Role.ORDER_ID))
        || (pair.payment().label().equals(pair.order().label())
            && !pair.order().isCalled("^_?(id|no|index|column\\d*)$"))) {
      return borneOut
          || most
          || (pair.mends() == 0 && pair.order().equals(orders.column(Role.ORDER_ID)));
    }
    return pair.matched() >= ENOUGH
        && (borneOut || (!amountsTell && most && !pair.payment().mostlyMatches("\\d{1,7}")));
  }

  private List<Pair> finalists(List<Pair> pairs) {
    List<Pair> credible = pairs.stream().filter(this::isCredible).toList();
    int most = credible.stream().mapToInt(Pair::score).max().orElse(0);
    return credible.stream().filter(pair -> 5 * pair.score() >= 4 * most).toList();
  }

  private Optional<Pair> best(List<Pair> pairs) {
    return finalists(pairs).stream()
        .max(
            Comparator.comparingInt(Pair::paymentNameRank)
                .thenComparingInt(pair -> pair.joined().size())
                .thenComparingInt(JoinKeyGuess::plainness)
                .thenComparingInt(Pair::orderNameRank));
  }

  /** An id that a data frame has given a fraction is better mended than copied. */
  private static int plainness(Pair pair) {
    return pair.order().mostlyMatches(".*\\.0") ? Integer.MIN_VALUE : -pair.mends();
  }

  /** Returns whether a pair that is as well named and borne out joins the rows otherwise. */
  @SuppressWarnings("ReferenceEquality")
  private boolean hasRival(Pair best, List<Pair> pairs) {
    return finalists(pairs).stream()
        .anyMatch(
            other ->
                other.paymentNameRank() == best.paymentNameRank()
                    && other.orderNameRank() == best.orderNameRank()
                    && other.score() >= best.score()
                    && 10
                            * other.joined().entrySet().stream()
                                .filter(
                                    row ->
                                        best.joined().getOrDefault(row.getKey(), row.getValue())
                                            != row.getValue())
                                .count()
                        > best.joined().size());
  }

  /**
   * Samples of large sources may miss each other. Then the names stand, and the draft is tried on
   * more rows.
   */
  private @Nullable Pair byNamesAlone() {
    SampledColumn id = orders.column(Role.ORDER_ID);
    SampledColumn reference = payments.column(Role.ORDER_ID);
    boolean mayMiss =
        reference != null
            && (reference.values().size() < ENOUGH
                || orderFigures.isLarge()
                || !orderFigures.spansAnyOf(paymentFigures));
    return id != null && reference != null && mayMiss ? pair(id, reference) : null;
  }
}
