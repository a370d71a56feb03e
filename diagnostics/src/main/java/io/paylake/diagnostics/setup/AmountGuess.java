package io.paylake.diagnostics.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.paylake.common.Money;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.formats.mapping.ValueShapes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields that hold the two inputs' amounts, and their units. Most payments are of their order's
 * amount, so the right columns agree.
 *
 * @param orderUnits the orders' {@code minor-units}
 */
record AmountGuess(
    @Nullable SampledColumn order,
    @Nullable SampledColumn payment,
    String orderUnits,
    String paymentUnits) {
  static final String WHOLE = "0";
  static final String UNDECIDED = "";
  private static final String HUNDREDTHS = "2";
  private static final String BY_CURRENCY = "by-currency";
  private static final String CENTS = "(^|_)(cents?|minor|pence|fen)($|_)";

  /** The units that a field's name states. */
  static String unitsByName(@Nullable SampledColumn amount) {
    return amount != null && amount.isCalled(CENTS) ? HUNDREDTHS : WHOLE;
  }

  /** Takes the orders' units if another block has settled them and their field. */
  static AmountGuess between(
      FieldGuess orders, FieldGuess payments, @Nullable String settledUnits) {
    List<SampledColumn> ofOrders =
        settledUnits == null
            ? RowFigures.moneyColumns(orders)
            : Stream.ofNullable(orders.column(Role.AMOUNT)).toList();
    var comparison = new Comparison(orders, payments);
    for (SampledColumn order : ofOrders) {
      for (SampledColumn payment : RowFigures.moneyColumns(payments)) {
        for (AmountGuess guess : readings(order, payment, settledUnits)) {
          if (comparison.agrees(guess)) {
            return settledUnits == null && comparison.mayBothCountCents(guess)
                ? new AmountGuess(order, payment, UNDECIDED, UNDECIDED)
                : guess;
          }
        }
      }
    }
    SampledColumn order = orders.column(Role.AMOUNT);
    SampledColumn payment = payments.column(Role.AMOUNT);
    return readings(order, payment, settledUnits).stream()
        .filter(comparison::isOfOneSize)
        .findFirst()
        .orElse(
            new AmountGuess(
                order,
                payment,
                requireNonNullElse(settledUnits, unitsByName(order)),
                unitsByName(payment)));
  }

  /** Returns the units that two columns may be in, the plainest first. */
  private static List<AmountGuess> readings(
      @Nullable SampledColumn order,
      @Nullable SampledColumn payment,
      @Nullable String settledUnits) {
    return (settledUnits == null ? unitsOf(order) : List.of(settledUnits))
        .stream()
            .flatMap(
                ofOrder ->
                    unitsOf(payment).stream()
                        .map(ofPayment -> new AmountGuess(order, payment, ofOrder, ofPayment)))
            .toList();
  }

  private static List<String> unitsOf(@Nullable SampledColumn amount) {
    if (!unitsByName(amount).equals(WHOLE)) {
      return List.of(HUNDREDTHS, BY_CURRENCY);
    }
    return amount != null && amount.mostlyMatches("-?\\d+")
        ? List.of(WHOLE, BY_CURRENCY, HUNDREDTHS)
        : List.of(WHOLE);
  }

  private record Joined(Map<String, String> payment, List<Map<String, String>> orders) {}

  /** The sampled payments beside their orders. */
  private static final class Comparison {
    private static final int ROWS_COMPARED = 500;

    private final FieldGuess orders;
    private final FieldGuess payments;
    private final List<Joined> joined;
    private final ValueShapes shapes = new ValueShapes();

    Comparison(FieldGuess orders, FieldGuess payments) {
      this.orders = orders;
      this.payments = payments;
      SampledColumn id = orders.column(Role.ORDER_ID);
      SampledColumn reference = payments.column(Role.ORDER_ID);
      Map<String, List<Map<String, String>>> ordersById =
          id == null ? Map.of() : orders.table().groupedBy(id);
      this.joined =
          payments.table().rows().stream()
              .map(
                  row ->
                      new Joined(
                          row,
                          ordersById.getOrDefault(
                              reference == null ? "" : reference.in(row), List.of())))
              .filter(each -> !each.orders().isEmpty())
              .limit(ROWS_COMPARED)
              .toList();
    }

    boolean agrees(AmountGuess guess) {
      long equal = equalRows(guess);
      // Units that suit most rows may still be wrong for one currency.
      return 2 * equal > joined.size()
          && equal
              >= equalRows(
                  new AmountGuess(guess.order(), guess.payment(), guess.orderUnits(), BY_CURRENCY));
    }

    private long equalRows(AmountGuess guess) {
      return joined.stream()
          .filter(
              each -> {
                double paid =
                    valueOf(payments, guess.payment(), guess.paymentUnits(), each.payment());
                return paid > 0
                    && each.orders().stream()
                        .anyMatch(
                            order ->
                                valueOf(orders, guess.order(), guess.orderUnits(), order) == paid);
              })
          .count();
    }

    /**
     * Equal amounts cannot show their unit. Large odd whole numbers are as likely cents, in a
     * currency that has those.
     */
    boolean mayBothCountCents(AmountGuess guess) {
      SampledColumn amount = requireNonNull(guess.order());
      SampledColumn currency =
          Optional.ofNullable(orders.column(Role.CURRENCY)).orElse(payments.column(Role.CURRENCY));
      return guess.orderUnits().equals(WHOLE)
          && guess.paymentUnits().equals(WHOLE)
          && Stream.of(amount, requireNonNull(guess.payment()))
              .flatMap(column -> column.values().stream())
              .allMatch(value -> value.matches("-?\\d+"))
          && amount.values().size() >= 3
          && amount.mostlyMatches("\\d{4,}")
          && !amount.mostlyMatches("\\d+00")
          && (currency == null
              || currency.values().stream().anyMatch(code -> shapes.decimalsOf(code) > 0));
    }

    /** Where few rows are joined, the typical amounts still show a factor of a hundred. */
    boolean isOfOneSize(AmountGuess guess) {
      double ratio =
          median(payments, guess.payment(), guess.paymentUnits())
              / median(orders, guess.order(), guess.orderUnits());
      return ratio > 0.1 && ratio < 10;
    }

    private double median(FieldGuess input, @Nullable SampledColumn column, String units) {
      double[] sorted =
          input.table().rows().stream()
              .mapToDouble(row -> valueOf(input, column, units, row))
              .filter(value -> value > 0)
              .sorted()
              .toArray();
      return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
    }

    /** Returns NaN where there is no amount, or no currency to give its decimals. */
    private double valueOf(
        FieldGuess input, @Nullable SampledColumn column, String units, Map<String, String> row) {
      long amount = column == null ? Money.ABSENT : shapes.amountOf(column.in(row));
      SampledColumn currency = input.column(Role.CURRENCY);
      int decimals =
          !units.equals(BY_CURRENCY)
              ? Integer.parseInt(units)
              : currency == null ? -1 : shapes.decimalsOf(currency.in(row));
      return amount == Money.ABSENT || decimals < 0 ? Double.NaN : amount / Math.pow(10, decimals);
    }
  }
}
