package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Groups records by order id, drops the repeats, and judges each order by its payments. The stream,
 * the live feed and reconcile all decide through this class, so they cannot disagree.
 *
 * <p>It reuses its lists, so each thread needs its own.
 *
 * @param <R> a record, with whatever its caller needs to know of it afterwards
 */
public final class OrderMatcher<R extends OrderMatcher.Item> {
  private final Rules rules;
  private final Repeats<R> repeats;
  private final List<R> orders = new ArrayList<>();
  private final List<R> payments = new ArrayList<>();
  private final List<Payment> originalPayments = new ArrayList<>();

  /** A record to match. */
  public interface Item {
    Fact fact();

    /** Returns whether it is only there to show that other records are repeats. */
    default boolean isPredecessorOnly() {
      return false;
    }
  }

  /** How a repeat relates to the records before it. */
  public enum Repeat {
    /** Its fields equal those of one of them. */
    DUPLICATE,
    /** It is another version of the same row, and not the one that counts. */
    SUPERSEDED,
    /** It has the identity and the time of one of them, and other values. */
    CONFLICT,
    /** A conflict at another time: it uses an id again too soon. */
    RECURRENCE;

    public boolean isRejected() {
      return this == CONFLICT || this == RECURRENCE;
    }
  }

  /** Hears of each record exactly once, unless that is a predecessor only. */
  public interface Listener<R> {
    void onRepeat(R record, Repeat kind);

    /** Takes a predecessor that is a repeat itself. */
    default void onEarlierRepeat(R predecessor, Repeat kind) {}

    void onOrder(R record, Verdict verdict);

    /** Takes a payment or a failed attempt, and the order on which it bears, if any. */
    void onPayment(R record, @Nullable Order countsFor);
  }

  /** Makes a matcher that keeps, of records with equal fields, the first by {@code amongEqual}. */
  public OrderMatcher(Rules rules, Comparator<R> amongEqual) {
    this.rules = rules;
    this.repeats = new Repeats<>(rules, amongEqual);
  }

  /** Decides on records of any order ids and inputs, in any order. */
  public void match(List<R> records, Listener<R> out) {
    Map<String, List<R>> byOrderId = new LinkedHashMap<>(2 * records.size());
    for (R record : records) {
      byOrderId.computeIfAbsent(record.fact().orderId(), id -> new ArrayList<>(2)).add(record);
    }
    BiConsumer<R, Repeat> onRepeat =
        (record, kind) -> {
          if (record.isPredecessorOnly()) {
            out.onEarlierRepeat(record, kind);
          } else {
            out.onRepeat(record, kind);
          }
        };
    for (List<R> sameId : byOrderId.values()) {
      splitByInput(sameId);
      keepOriginals(orders, onRepeat);
      keepOriginals(payments, onRepeat);
      judge(out);
    }
  }

  private void splitByInput(List<R> records) {
    orders.clear();
    payments.clear();
    for (R record : records) {
      List<R> ofInput =
          switch (record.fact().input()) {
            case ORDERS -> orders;
            case PAYMENTS -> payments;
          };
      ofInput.add(record);
    }
  }

  private void keepOriginals(List<R> records, BiConsumer<R, Repeat> onRepeat) {
    repeats.remove(records, onRepeat);
    records.removeIf(R::isPredecessorOnly);
  }

  private void judge(Listener<R> out) {
    originalPayments.clear();
    for (R payment : payments) {
      originalPayments.add((Payment) payment.fact());
    }
    for (R order : orders) {
      out.onOrder(order, rules.judge((Order) order.fact(), originalPayments));
    }
    for (R payment : payments) {
      out.onPayment(payment, orderPaidBy((Payment) payment.fact()));
    }
  }

  /** There is at most one, since two originals with one id are more than a horizon apart. */
  private @Nullable Order orderPaidBy(Payment payment) {
    for (R order : orders) {
      if (rules.bearsOn((Order) order.fact(), payment)) {
        return (Order) order.fact();
      }
    }
    return null;
  }
}
