package io.paylake.common.codec;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Version;

/**
 * An order or a payment. Its input and its time come first, so they can be read alone. The join's
 * state holds these bytes, and those of format 1 are the ones with no {@code VERSIONED} bit.
 */
public final class FactCodec implements Codec<Fact> {

  public static final FactCodec INSTANCE = new FactCodec();

  private static final int PAYMENT = 1;
  private static final int RESTATED = 2;
  private static final int FLAG_BITS = 2;

  /** Says that a version follows. It lies above any time, within the seven bytes that one takes. */
  private static final long VERSIONED = 1L << 48;

  /** Marks a cancelled order or a failed attempt. The latter ends with its code. */
  private static final long SETBACK = 1L << 47;

  private static final Version.Kind[] KINDS = Version.Kind.values();

  @Override
  public void write(Fact fact, ByteWriter out) {
    Version version = fact.version();
    boolean versioned = version.kind() != Version.Kind.EVENT;
    boolean setback = fact instanceof Order order ? order.cancelled() : fact.failed();
    out.writeUnsigned(
        fact.time() << FLAG_BITS
            | inputBit(fact.input())
            | (versioned ? VERSIONED : 0)
            | (setback ? SETBACK : 0));
    out.writeText(fact.orderId());
    out.writeOptionalText(fact.secondaryId());
    out.writeOptional(fact.amount());
    out.writeOptionalText(fact.currency());
    out.writeDimensions(fact.dimensions());
    if (versioned) {
      out.writeEnum(version.kind());
      writeNear(version.changedAt(), fact.time(), out);
      out.writeOptional(version.position());
      out.writeUnsigned(version.file().file());
      out.writeUnsigned(version.file().number());
      writeNear(version.createdAt(), fact.time(), out);
      out.writeBoolean(version.estimated());
    }
    if (fact.failed()) {
      out.writeOptionalText(((Payment) fact).failureCode());
    }
  }

  @Override
  public Fact read(ByteReader in) {
    long head = in.readUnsigned();
    Fact fact =
        Fact.of(
            inputOf(head),
            in.readText(),
            in.readOptionalText(),
            in.readOptional(),
            in.readOptionalText(),
            in.readDimensions(),
            timeOf(head),
            readVersion(head, in));
    if ((head & SETBACK) == 0) {
      return fact;
    }
    return fact instanceof Payment payment
        ? payment.asFailed(in.readOptionalText())
        : ((Order) fact).asCancelled();
  }

  private static Version readVersion(long head, ByteReader in) {
    if ((head & VERSIONED) == 0) {
      return (head & RESTATED) == 0 ? Version.EVENT : Version.RESTATED;
    }
    return new Version(
        in.readEnum(KINDS),
        readNear(timeOf(head), in),
        in.readOptional(),
        new FileState(in.readSize(), in.readSize()),
        readNear(timeOf(head), in),
        in.readBoolean());
  }

  private static void writeNear(long time, long base, ByteWriter out) {
    out.writeOptional(time == Times.NONE ? Times.NONE : time - base);
  }

  private static long readNear(long base, ByteReader in) {
    long distance = in.readOptional();
    return distance == Times.NONE ? Times.NONE : base + distance;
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

  /** Returns whether a head is that of a failed attempt. */
  public static boolean isFailed(long head) {
    return (head & (SETBACK | PAYMENT)) == (SETBACK | PAYMENT);
  }

  public static long timeOf(long head) {
    return (head & ~(VERSIONED | SETBACK)) >> FLAG_BITS;
  }
}
