package io.paylake.peers;

import com.fasterxml.jackson.annotation.JsonSetter;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** An order and what has been paid for it, as a Flink POJO. Amounts are ten-thousandths. */
public final class PeerOrder {
  static final long WINDOW_MILLIS = 600_000;
  static final long SKEW_MILLIS = 60_000;

  public String orderId = "";
  public String userId = "";
  public long units;
  public String region = "";
  public long orderTime;
  public @Nullable String paymentId;
  public long payTime;
  public long paidUnits;

  @JsonSetter("amount")
  void readAmount(BigDecimal amount) {
    units = amount.movePointRight(4).longValueExact();
  }

  /** Adds a payment if it falls in the window, and says whether it did. */
  boolean apply(PeerPayment payment) {
    if (payment.payTime < orderTime - SKEW_MILLIS || payment.payTime > orderTime + WINDOW_MILLIS) {
      return false;
    }
    if (paymentId == null || payment.payTime < payTime) {
      paymentId = payment.paymentId;
      payTime = payment.payTime;
    }
    paidUnits += payment.units;
    return true;
  }

  PeerOrder copyUnpaid() {
    var copy = new PeerOrder();
    copy.orderId = orderId;
    copy.userId = userId;
    copy.units = units;
    copy.region = region;
    copy.orderTime = orderTime;
    return copy;
  }
}
