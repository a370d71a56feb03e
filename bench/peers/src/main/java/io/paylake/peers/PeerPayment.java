package io.paylake.peers;

import com.fasterxml.jackson.annotation.JsonSetter;
import java.math.BigDecimal;

/** A payment, as a Flink POJO. Its amount is in ten-thousandths. */
public final class PeerPayment {
  public String orderId = "";
  public String paymentId = "";
  public long units;
  public long payTime;

  @JsonSetter("amount")
  void readAmount(BigDecimal amount) {
    units = amount.movePointRight(4).longValueExact();
  }
}
