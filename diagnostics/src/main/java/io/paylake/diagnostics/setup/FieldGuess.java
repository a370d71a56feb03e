package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks the field for each role of one input, by the fields' names and the look of their values.
 */
final class FieldGuess {
  private static final String PAYMENT =
      "(pay(?!load|er)|trans|txn|^tx|trade|charge|psp|交易|取引|流水).*(code$|" + Names.ID + "|id$)";
  private static final String NOT_OF_A_PAYMENT =
      "event|notif|webhook|request|message|refund|batch|method|account|card|merchant|parent|original|^reference_|退款";

  private final SampledTable table;
  private final Input input;
  private final SourceTraits traits;
  private final @Nullable String timeDoubt;
  private final Map<Role, SampledColumn> picked = new EnumMap<>(Role.class);

  /** Makes the guess. Without a key, it takes the order's id by its name. */
  FieldGuess(SampledTable table, Input input, SourceTraits traits, @Nullable SampledColumn key) {
    this.table = table;
    this.input = input;
    this.traits = traits;
    if (key == null) {
      pickOrderId();
    } else {
      picked.put(Role.ORDER_ID, table.named(key.name()).orElse(key));
    }
    var times = new TimeGuess(table, traits, column(Role.ORDER_ID));
    Optional<SampledColumn> time =
        switch (input) {
          case ORDERS -> times.placed();
          case PAYMENTS -> times.paid();
        };
    time.ifPresent(column -> picked.put(Role.TIME, column));
    timeDoubt = time.filter(column -> input == Input.PAYMENTS).flatMap(times::doubtOf).orElse(null);
    pick(Role.CURRENCY, column -> !column.isAmount(), Names.CURRENCY);
    pick(
        Role.AMOUNT,
        column ->
            !column.isCalled(Names.NOT_TOTAL + "|" + Names.ID)
                && !column.isTime()
                && (column.isAmount() || column.isCalled("(^|_)(amount|total|price)$")),
        "^amount(_value)?$",
        "^(grand_|order_)?total(_amount|_price)?$",
        "(?<!sub_?)total|总",
        "^(?!.*sub_?total).*(amount|amt|gross|betrag|importe|montant|valor|金额|金額|금액)",
        "total",
        "price|cents|value|(^|_)sum($|_)");
    switch (input) {
      case ORDERS ->
          pick(
              Role.USER_ID,
              FieldGuess::mayBeId,
              Names.USER + ".*(" + Names.ID + "|id$)",
              Names.USER + "(_?name)?$|会员名|^uid$");
      case PAYMENTS -> pickPaymentId();
    }
    time.ifPresent(
        column ->
            times.addVersions(
                input,
                column,
                column(input == Input.ORDERS ? Role.ORDER_ID : Role.PAYMENT_ID),
                picked));
  }

  static boolean mayBeId(SampledColumn column) {
    return !column.isTime() || column.isCalled(Names.ID);
  }

  private void pickOrderId() {
    boolean ownRows = input == Input.ORDERS || traits.holdsBoth();
    String named =
        "(%s).*(%s|id$|nummer)|^(no|id|nr)_.*(%1$s)|(^|_)(%1$s)$".formatted(Names.ORDER, Names.ID);
    pick(Role.ORDER_ID, FieldGuess::mayBeId, "^order_id$", named, ownRows ? "^_?id$" : named);
    if (ownRows || table.columns().stream().allMatch(column -> column.isCalled("^column"))) {
      pick(
          Role.ORDER_ID,
          column ->
              mayBeId(column)
                  && 4 * column.values().size() > column.filled()
                  && !column.isCalled(Names.USER + "|mail|" + Names.MONEY),
          "");
    }
  }

  /**
   * A payment's id belongs to one order, and stays the same in all the rows of that payment, which
   * an event's id does not.
   */
  private void pickPaymentId() {
    SampledColumn order = column(Role.ORDER_ID);
    List<String> keyFields = order == null ? List.of() : FieldNames.fieldsOf(order.name());
    Predicate<SampledColumn> fits =
        column ->
            mayBeId(column)
                && !column.isCalled(NOT_OF_A_PAYMENT + "|" + Names.USER)
                && !keyFields.contains(column.name())
                && (order == null
                    || 10 * table.variesWithin(column, order) <= column.values().size() - 1);
    String own = traits.holdsBoth() ? PAYMENT : "^_?id$";
    String inner = "^(?!outer_).*" + PAYMENT.replace("^tx", "(?<![a-z])tx");
    pick(Role.PAYMENT_ID, fits, "^payment_id$", traits.isChangeLog() ? own : inner, own, inner);
    if (!traits.holdsBoth()) {
      pick(
          Role.PAYMENT_ID,
          fits.and(column -> column.filled() == table.rows().size() && column.values().size() > 1),
          "^(?!outer_).*(" + Names.ID + ")");
      SampledColumn named = column(Role.PAYMENT_ID);
      SampledColumn amount = column(Role.AMOUNT);
      if (named != null
          && order != null
          && amount != null
          && named.values().size() == named.filled()
          && named.values().size() > order.values().size()) {
        free().stream()
            .filter(
                fits.and(
                    column ->
                        column.isCalled(PAYMENT + "|^_?id$")
                            && column.filled() == named.filled()
                            && column.values().size() < column.filled()
                            && table.variesWithin(column, amount) == 0))
            .findFirst()
            .ifPresent(column -> picked.put(Role.PAYMENT_ID, column));
      }
    }
  }

  /** Takes the first free column that fits, trying the patterns of its name in order. */
  private void pick(Role role, Predicate<SampledColumn> fits, String... names) {
    for (String name : names) {
      if (!picked.containsKey(role)) {
        free().stream()
            .filter(column -> column.isCalled(name) && fits.test(column))
            .findFirst()
            .ifPresent(column -> picked.put(role, column));
      }
    }
  }

  /** Returns the columns that have no role. */
  List<SampledColumn> free() {
    return table.columns().stream()
        .filter(
            column -> picked.values().stream().noneMatch(each -> each.name().equals(column.name())))
        .toList();
  }

  /** Returns why the time that was picked may be the wrong one. */
  Optional<String> timeDoubt() {
    return Optional.ofNullable(timeDoubt);
  }

  SampledTable table() {
    return table;
  }

  @Nullable SampledColumn column(Role role) {
    return picked.get(role);
  }

  /** Overrides a guess with what the other input has shown. */
  void set(Role role, SampledColumn column) {
    picked.put(role, column);
  }
}
