package io.paylake.common.answer;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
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
 * @param estimatedOrders orders whose verdict is {@linkplain io.paylake.common.Verdict#isUncertain
 *     uncertain}
 * @param outcomes the orders of each outcome, in the order of its constants; none if the row is
 *     from before outcomes were kept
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
    List<Long> outcomes,
    List<Long> timeToPayHistogram) {

  public static final int BUCKETS = 20;

  /** What the records of one row have in common. */
  public record Group(long minute, @Nullable String currency, Dimensions dimensions) {
    public static Group of(Fact fact) {
      return new Group(Times.minuteOf(fact.time()), fact.currency(), fact.dimensions());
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

  public MinuteMetrics withGroup(Group other) {
    return new MinuteMetrics(
        other,
        orders,
        paidOrders,
        amount,
        paidAmount,
        payingUsers,
        estimatedOrders,
        outcomes,
        timeToPayHistogram);
  }

  public long unpaidOrders() {
    return orders - paidOrders;
  }
}
