package io.paylake.reconcile.job;

import io.paylake.common.Times;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The orders of a quarter of an hour and one currency, before or after a repair. Every zone's days
 * are made of such quarters.
 */
public record OrderSums(
    boolean after,
    long time,
    @Nullable String currency,
    long orders,
    long paidOrders,
    BigDecimal amount,
    BigDecimal paidAmount)
    implements TaskResult {
  private static final long QUARTER = 15 * Times.MINUTE;

  static OrderSums of(boolean after, MinuteMetrics row) {
    long minute = row.group().minute();
    return new OrderSums(
        after,
        minute - minute % QUARTER,
        row.group().currency(),
        row.orders(),
        row.paidOrders(),
        row.amount(),
        row.paidAmount());
  }

  List<?> key() {
    return List.of(after, time, Optional.ofNullable(currency));
  }

  public OrderSums plus(OrderSums other) {
    return new OrderSums(
        after,
        time,
        currency,
        orders + other.orders,
        paidOrders + other.paidOrders,
        amount.add(other.amount),
        paidAmount.add(other.paidAmount));
  }

  void writeFields(ByteWriter out) {
    out.writeBoolean(after);
    out.writeSigned(time);
    out.writeOptionalText(currency);
    out.writeUnsigned(orders);
    out.writeUnsigned(paidOrders);
    out.writeText(amount.toString());
    out.writeText(paidAmount.toString());
  }

  static OrderSums read(ByteReader in) {
    return new OrderSums(
        in.readBoolean(),
        in.readSigned(),
        in.readOptionalText(),
        in.readUnsigned(),
        in.readUnsigned(),
        new BigDecimal(in.readText()),
        new BigDecimal(in.readText()));
  }
}
