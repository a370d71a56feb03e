package io.paylake.common.answer;

import io.paylake.common.Dimensions;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures of the orders placed in one minute with one currency and dimensions: a row of {@code
 * order_metrics}.
 *
 * @param payingUsers distinct users with an order paid in time
 * @param estimatedOrders orders whose verdict rests on an estimated time
 * @param timeToPayHistogram paid orders in {@link #BUCKETS} equal parts of the window, each from
 *     its start up to its end, and the last including its end
 */
public record MinuteMetrics(
    Group group,
    long orders,
    long paidOrders,
    BigDecimal amount,
    BigDecimal paidAmount,
    long payingUsers,
    long estimatedOrders,
    List<Long> timeToPayHistogram) {

  public static final int BUCKETS = 20;

  /** What the orders of one row have in common. */
  public record Group(long minute, @Nullable String currency, Dimensions dimensions) {
    public static Group of(Order order) {
      return new Group(Times.minuteOf(order.time()), order.currency(), order.dimensions());
    }

    public void write(ByteWriter out) {
      out.writeSigned(minute);
      out.writeOptionalText(currency);
      out.writeDimensions(dimensions);
    }

    public static Group read(ByteReader in) {
      return new Group(in.readSigned(), in.readOptionalText(), in.readDimensions());
    }
  }

  public long unpaidOrders() {
    return orders - paidOrders;
  }
}
