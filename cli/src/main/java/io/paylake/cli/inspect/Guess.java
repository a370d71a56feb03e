package io.paylake.cli.inspect;

import io.paylake.common.Input;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks the field for each role of one input, by the fields' names and the look of their values.
 */
final class Guess {
  private static final String PAYING = "pay|paid|bayar|zahl|pago|paiement|付款|支付";
  private static final String PLACING = "creat|order|placed|dibuat|bestell|pedido|commande|创建|下单";
  private static final String LATER = "updat|modif|ship|deliver|cancel|refund|expir|due|退款|发货|更新";
  private static final String ID = "(^|_)(id|no|nr|num|number|sn|ref|key|code)$|编号|号$";
  private static final String ORDER = "order|pesanan|bestell|pedido|commande|out_trade|订单";
  private static final String NOT_TOTAL = "refund|discount|tax|fee|ship|unit|退款|运费|优惠";

  /** Names of the event that places an order, and of the event or status that pays for one. */
  private static final String PLACED = "(?i)(order[._ ]?)?(created?|placed|new)|order";

  private static final String PAID =
      "(?i)((trade|pay|payment|order)[._ ]?)?(success(ful)?|succeeded|paid|completed|captured|settled)|pay|payment";

  /** A condition that keeps the rows with some of a column's values. */
  record Filter(Column column, List<String> kept) {}

  private final List<Column> columns;
  private final Input input;
  private final boolean shared;
  private final Map<Role, Column> picked = new EnumMap<>(Role.class);
  private @Nullable Filter filter;

  /**
   * Makes the guess.
   *
   * @param shared whether the source holds both orders and payments
   */
  Guess(List<Column> columns, Input input, boolean shared) {
    this.columns = columns;
    this.input = input;
    this.shared = shared;
    pickFilter();
    pickTime();
    pickIds();
    pick(Role.CURRENCY, column -> !column.isAmount(), "currency|ccy|währung|moneda|币种");
    Predicate<Column> total =
        column ->
            !column.isCalled(NOT_TOTAL + "|" + ID)
                && (column.isAmount() || column.isCalled("(^|_)(amount|total|price)$"));
    pick(
        Role.AMOUNT,
        total,
        "^amount$",
        "total|总",
        "amount|amt|betrag|importe|montant|金额",
        "price|value|sum");
  }

  private void pickFilter() {
    boolean orders = input == Input.ORDERS;
    long times = columns.stream().filter(Column::isTime).count();
    for (Column column : columns) {
      if (filter != null || !column.isCategory(20)) {
        continue;
      }
      List<String> placed =
          column.values().stream().filter(value -> value.matches(PLACED)).toList();
      List<String> paid = column.values().stream().filter(value -> value.matches(PAID)).toList();
      boolean events =
          shared
              && !placed.isEmpty()
              && !paid.isEmpty()
              && (times == 1 || column.isCalled("event|type|kind"));
      if (events
          || (!shared && !orders && !paid.isEmpty() && column.isCalled("stat|result|^column"))) {
        filter = new Filter(column, orders ? placed : paid);
      }
    }
  }

  private void pickTime() {
    List<Column> times =
        columns.stream().filter(column -> column.isTime() && !column.isCalled(ID)).toList();
    Optional<Column> paying =
        first(times, column -> column.isCalled(PAYING) && !column.isCalled(LATER));
    List<Column> others = times.stream().filter(column -> !column.isCalled(PAYING)).toList();
    Optional<Column> placing =
        first(others, column -> column.isCalled(PLACING) && !column.isCalled(LATER))
            .or(() -> first(others, column -> !column.isCalled(LATER)))
            .or(() -> times.stream().findFirst());
    // In rows that hold both, taking the order's time for the payment's would call every order
    // paid.
    Optional<Column> unnamed =
        shared && filter == null
            ? first(
                others, column -> !Optional.of(column).equals(placing) && !column.isCalled(LATER))
            : placing;
    (input == Input.ORDERS ? placing : paying.or(() -> unnamed))
        .ifPresent(column -> picked.put(Role.TIME, column));
  }

  private void pickIds() {
    Predicate<Column> id = column -> !column.isTime() || column.isCalled(ID);
    boolean ownRows = input == Input.ORDERS || shared;
    String named =
        "("
            + ORDER
            + ").*("
            + ID
            + "|id$|nummer)|^(no|id|nr)_.*("
            + ORDER
            + ")|(^|_)("
            + ORDER
            + ")$";
    pick(Role.ORDER_ID, id, "^order_id$", named, ownRows ? "^id$" : named);
    if (ownRows || columns.stream().allMatch(column -> column.isCalled("^column"))) {
      pick(
          Role.ORDER_ID,
          column -> id.test(column) && 4 * column.values().size() > column.filled(),
          "");
    }
    if (input == Input.ORDERS) {
      String user = "(user|customer|buyer|member|client|kunde|买家|用户)";
      pick(Role.USER_ID, id, user + ".*(" + ID + "|id$)", user + "(_?name)?$|会员名|^uid$");
    } else {
      String payment = "(pay|trans|txn|^tx|trade|charge|交易|流水).*(" + ID + "|id$)";
      pick(Role.PAYMENT_ID, id, "^payment_id$", payment, shared ? payment : "^id$");
    }
  }

  /** Takes the first free column that fits, trying the patterns of its name in order. */
  private void pick(Role role, Predicate<Column> fits, String... names) {
    for (String name : names) {
      if (!picked.containsKey(role)) {
        first(free(), column -> fits.test(column) && column.isCalled(name))
            .ifPresent(column -> picked.put(role, column));
      }
    }
  }

  private static Optional<Column> first(List<Column> columns, Predicate<Column> test) {
    return columns.stream().filter(test).findFirst();
  }

  /** Returns the columns that have no role. */
  List<Column> free() {
    List<Column> free = new ArrayList<>(columns);
    free.removeIf(
        column ->
            picked.containsValue(column) || (filter != null && filter.column().equals(column)));
    return free;
  }

  @Nullable Column column(Role role) {
    return picked.get(role);
  }

  @Nullable Filter filter() {
    return filter;
  }
}
