package io.paylake.common.codec;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;

/** An order or a payment. The kind and the time come first, so they can be read alone. */
public final class FactCodec implements Codec<Fact> {
  public static final FactCodec INSTANCE = new FactCodec();

  private static final int PAYMENT = 1;
  private static final int RESTATED = 2;
  private static final int FLAG_BITS = 2;

  @Override
  public void write(Fact fact, ByteWriter out) {
    int flags = (fact instanceof Payment ? PAYMENT : 0) | (fact.restated() ? RESTATED : 0);
    out.writeUnsigned(fact.time() << FLAG_BITS | flags);
    out.writeText(fact.orderId());
    out.writeOptionalText(
        fact instanceof Payment payment ? payment.paymentId() : ((Order) fact).userId());
    out.writeOptional(fact.amount());
    out.writeOptionalText(fact.currency());
    out.writeDimensions(fact.dimensions());
  }

  @Override
  public Fact read(ByteReader in) {
    long head = in.readUnsigned();
    String orderId = in.readText();
    String otherId = in.readOptionalText();
    long amount = in.readOptional();
    String currency = in.readOptionalText();
    var dimensions = in.readDimensions();
    boolean restated = (head & RESTATED) != 0;
    return isPayment(head)
        ? new Payment(orderId, otherId, amount, currency, dimensions, timeOf(head), restated)
        : new Order(orderId, otherId, amount, currency, dimensions, timeOf(head), restated);
  }

  /** Returns the kind in a head, which is the first unsigned number of a written fact. */
  public static boolean isPayment(long head) {
    return (head & PAYMENT) != 0;
  }

  public static long timeOf(long head) {
    return head >> FLAG_BITS;
  }
}
