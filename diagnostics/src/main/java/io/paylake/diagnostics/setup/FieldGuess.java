package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the field for each role of one input, by the fields' names and the look of their values.
 */
final class FieldGuess {
  static final String PAYING = "pay|paid|bayar|zahl|pago|paiement|付款|支付";
  private static final String PLACING = "creat|order|placed|dibuat|bestell|pedido|commande|创建|下单";
  private static final String STARTING = "creat|initiat|request|创建";
  private static final String SUCCEEDING = "succe|complet|finish|approv|captur|callback|成功|完成";
  private static final String UPDATING = "updat|modif|changed|^operate|更新|修改";
  private static final String LATER = UPDATING + "|ship|deliver|cancel|refund|expir|due|退款|发货";
  private static final String ID = "(^|_)(id|no|nr|num|number|sn|ref|key|code)$|编号|号$";
  static final String ORDER = "order|pesanan|bestell|pedido|commande|out_trade|订单";
  private static final String NOT_TOTAL = "refund|discount|tax|fee|ship|unit|退款|运费|优惠";

  /** Names of the event that places an order, and of the event that pays for one. */
  private static final String PLACED = "(?i)(order[._ ]?)?(created?|placed|new)|order";

  private static final String PAID =
      "(?i)((trade|pay|payment|order)[._ ]?)?(success(ful)?|succeeded|paid|completed|captured|settled)|pay|payment";

  /** A condition that keeps the rows with some of a column's values. */
  record Filter(SampledColumn column, List<String> kept) {
    String yaml() {
      return "{" + condition(column.name(), kept) + "}";
    }

    static String condition(String field, List<String> values) {
      return "%s: [%s]".formatted(InitOptions.quote(field), InitOptions.list(values));
    }
  }

  private final List<SampledColumn> columns;
  private final Input input;
  private final boolean shared;
  private final boolean changeLog;
  private final Map<Role, SampledColumn> picked = new EnumMap<>(Role.class);
  private @Nullable Filter filter;

  /**
   * Makes the guess.
   *
   * @param shared whether the source holds both orders and payments
   * @param changeLog whether the rows are changes, so that one payment passes through its statuses
   */
  FieldGuess(List<SampledColumn> columns, Input input, boolean shared, boolean changeLog) {
    this.changeLog = changeLog;
    this.columns = columns;
    this.input = input;
    this.shared = shared;
    pickFilter();
    pickTime();
    pickIds();
    pick(Role.CURRENCY, column -> !column.isAmount(), "currency|ccy|währung|moneda|币种");
    Predicate<SampledColumn> total =
        column ->
            !column.isCalled(NOT_TOTAL + "|" + ID)
                && (column.isAmount() || column.isCalled("(^|_)(amount|total|price)$"));
    pick(
        Role.AMOUNT,
        total,
        "^amount$",
        "(?<!sub_?)total|总",
        "^(?!.*sub_?total).*(amount|amt|betrag|importe|montant|金额)",
        "total",
        "price|value|sum");
    if (changeLog) {
      pickVersionTimes();
    }
  }

  /**
   * A time that is the last-modified column needs no {@code changed} beside its {@code created}.
   */
  private void pickVersionTimes() {
    SampledColumn time = picked.get(Role.TIME);
    pick(Role.CHANGED, SampledColumn::isTime, "^(?!.*(status|pay|ship)).*(" + UPDATING + ")");
    if (input == Input.PAYMENTS
        && time != null
        && (picked.containsKey(Role.CHANGED) || time.isCalled(UPDATING))) {
      pick(Role.CREATED, SampledColumn::isTime, STARTING);
    }
  }

  static boolean namesSuccess(String field) {
    return SampledColumn.matches(field, PAYING + "|" + SUCCEEDING)
        && !SampledColumn.matches(field, UPDATING);
  }

  /** Makes the two guesses name columns that share values, if they do not and others do. */
  static void agreeOnOrderId(FieldGuess orders, FieldGuess payments) {
    SampledColumn id = orders.column(Role.ORDER_ID);
    SampledColumn named = payments.column(Role.ORDER_ID);
    if (id != null && named != null && id.overlap(named) == 0) {
      orders.free().stream()
          .filter(
              column -> column.isCalled(ID) && 2 * column.overlap(named) > named.values().size())
          .max(Comparator.comparingLong(column -> column.overlap(named)))
          .ifPresent(column -> orders.picked.put(Role.ORDER_ID, column));
    }
  }

  /** Returns the column of a name, if the rows have it. */
  Optional<SampledColumn> named(String name) {
    return first(columns, column -> column.name().equals(name));
  }

  private void pickFilter() {
    for (SampledColumn column : columns) {
      List<String> kept = shared ? ownEvents(column) : successes(column);
      if (filter == null && !kept.isEmpty()) {
        List<String> later =
            changeLog && !shared ? PaymentStatuses.afterSuccess(column) : List.of();
        filter = new Filter(column, Stream.concat(kept.stream(), later.stream()).toList());
      }
    }
  }

  /** Returns this input's values of a column that tells orders from payments. */
  private List<String> ownEvents(SampledColumn column) {
    List<String> placed = column.values().stream().filter(value -> value.matches(PLACED)).toList();
    List<String> paid = column.values().stream().filter(value -> value.matches(PAID)).toList();
    boolean oneTime = columns.stream().filter(SampledColumn::isTime).count() == 1;
    boolean events =
        column.isCategory(20)
            && !placed.isEmpty()
            && !paid.isEmpty()
            && (oneTime || column.isCalled("event|type|kind"));
    if (!events) {
      return List.of();
    }
    return switch (input) {
      case ORDERS -> placed;
      case PAYMENTS -> paid;
    };
  }

  private List<String> successes(SampledColumn column) {
    boolean unnamed = column.isCalled("^column") && column.isCategory(20);
    return PaymentStatuses.matterFor(input) && (unnamed || PaymentStatuses.isStatus(column, false))
        ? PaymentStatuses.successes(column)
        : List.of();
  }

  private void pickTime() {
    List<SampledColumn> times =
        columns.stream().filter(column -> column.isTime() && !column.isCalled(ID)).toList();
    List<SampledColumn> others = times.stream().filter(column -> !column.isCalled(PAYING)).toList();
    Optional<SampledColumn> placing =
        first(others, column -> column.isCalled(PLACING) && !column.isCalled(LATER))
            .or(() -> first(others, column -> !column.isCalled(LATER)))
            .or(() -> times.stream().findFirst());
    // In rows that hold both, taking the order's time for the payment's would call every order
    // paid.
    Optional<SampledColumn> unnamed =
        shared && filter == null
            ? first(
                others, column -> !Optional.of(column).equals(placing) && !column.isCalled(LATER))
            : placing;
    Optional<SampledColumn> time =
        switch (input) {
          case ORDERS -> placing;
          case PAYMENTS -> payingTime(times).or(() -> unnamed);
        };
    time.ifPresent(column -> picked.put(Role.TIME, column));
  }

  /** A payment counts from when it succeeded, which may be long after its row was created. */
  private Optional<SampledColumn> payingTime(List<SampledColumn> times) {
    List<SampledColumn> early = times.stream().filter(column -> !column.isCalled(LATER)).toList();
    boolean statusChanges = changeLog && !shared && status().isPresent();
    return first(early, column -> column.isCalled(PAYING) && !column.isCalled(STARTING))
        .or(() -> first(early, column -> !shared && column.isCalled(SUCCEEDING)))
        .or(() -> first(times, column -> statusChanges && column.isCalled(UPDATING)))
        .or(() -> first(early, column -> column.isCalled(PAYING)));
  }

  private void pickIds() {
    Predicate<SampledColumn> id = column -> !column.isTime() || column.isCalled(ID);
    boolean ownRows =
        switch (input) {
          case ORDERS -> true;
          case PAYMENTS -> shared;
        };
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
    String user = "(user|customer|buyer|member|client|kunde|买家|用户)";
    String payment = "(pay|trans|txn|^tx|trade|charge|交易|流水).*(" + ID + "|id$)";
    String[] names =
        switch (input) {
          case ORDERS -> new String[] {user + ".*(" + ID + "|id$)", user + "(_?name)?$|会员名|^uid$"};
          case PAYMENTS ->
              new String[] {
                "^payment_id$",
                changeLog && !shared ? "^id$" : payment,
                payment,
                shared ? payment : "^id$"
              };
        };
    pick(Role.secondaryId(input), id, names);
  }

  /** Takes the first free column that fits, trying the patterns of its name in order. */
  private void pick(Role role, Predicate<SampledColumn> fits, String... names) {
    for (String name : names) {
      if (!picked.containsKey(role)) {
        first(free(), column -> fits.test(column) && column.isCalled(name))
            .ifPresent(column -> picked.put(role, column));
      }
    }
  }

  private static Optional<SampledColumn> first(
      List<SampledColumn> columns, Predicate<SampledColumn> test) {
    return columns.stream().filter(test).findFirst();
  }

  /** Returns the columns that have no role. */
  List<SampledColumn> free() {
    List<SampledColumn> free = new ArrayList<>(columns);
    free.removeIf(
        column ->
            picked.containsValue(column) || (filter != null && filter.column().equals(column)));
    return free;
  }

  /** Returns the column that looks like a payment's status. */
  Optional<SampledColumn> status() {
    return first(columns, column -> PaymentStatuses.isStatus(column, shared));
  }

  @Nullable SampledColumn column(Role role) {
    return picked.get(role);
  }

  @Nullable Filter filter() {
    return filter;
  }
}
