package io.paylake.common.codec;

import io.paylake.common.Fact;
import io.paylake.common.Input;

/** An order or a payment. Its input and its time come first, so they can be read alone. */
public final class FactCodec implements Codec<Fact> {
  public static final FactCodec INSTANCE = new FactCodec();

  private static final int PAYMENT = 1;
  private static final int RESTATED = 2;
  private static final int FLAG_BITS = 2;

  @Override
  public void write(Fact fact, ByteWriter out) {
    int flags = inputBit(fact.input()) | (fact.restated() ? RESTATED : 0);
    out.writeUnsigned(fact.time() << FLAG_BITS | flags);
    out.writeText(fact.orderId());
    out.writeOptionalText(fact.secondaryId());
    out.writeOptional(fact.amount());
    out.writeOptionalText(fact.currency());
    out.writeDimensions(fact.dimensions());
  }

  @Override
  public Fact read(ByteReader in) {
    long head = in.readUnsigned();
    return Fact.of(
        inputOf(head),
        in.readText(),
        in.readOptionalText(),
        in.readOptional(),
        in.readOptionalText(),
        in.readDimensions(),
        timeOf(head),
        (head & RESTATED) != 0);
  }

  /** Returns the lowest bit of a head, which {@link #inputOf} reads back. */
  public static int inputBit(Input input) {
    return switch (input) {
      case ORDERS -> 0;
      case PAYMENTS -> PAYMENT;
    };
  }

  /** Returns the input in a head, which is the first unsigned number of a written fact. */
  public static Input inputOf(long head) {
    return (head & PAYMENT) == 0 ? Input.ORDERS : Input.PAYMENTS;
  }

  public static long timeOf(long head) {
    return head >> FLAG_BITS;
  }
}
