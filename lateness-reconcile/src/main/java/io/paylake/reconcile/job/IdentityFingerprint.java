package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.codec.FactCodec;
import it.unimi.dsi.fastutil.HashCommon;

/**
 * The twelve bytes that stand for a record in the search for repeats: a hash of its identity, and a
 * stamp with its minute, its input, whether it is pending and whether it is a payment's version.
 * Stamps sort by time.
 */
public final class IdentityFingerprint {
  static final int BYTES = Long.BYTES + Integer.BYTES;

  private static final int PENDING = 1;

  private static final int VERSIONED = 2;
  private static final int FLAG_BITS = 3;
  private static final long FNV_OFFSET = 0xCBF29CE484222325L;
  private static final long FNV_PRIME = 0x100000001B3L;

  private IdentityFingerprint() {}

  /** A payment with no id has its time in its identity, so it repeats nothing at another time. */
  static boolean canRepeatLater(Fact fact) {
    return switch (fact.input()) {
      case ORDERS -> true;
      case PAYMENTS -> fact.secondaryId() != null;
    };
  }

  /**
   * Returns the hash by which repeats are sought. A success and a failure never repeat each other.
   */
  static long of(Fact fact) {
    return fact.failed() ? ~hash(fact) : hash(fact);
  }

  /**
   * Hashes the ids alone, which stay when another mapping turns a payment into a failed attempt.
   */
  public static long hash(Fact fact) {
    long hash = mix(FNV_OFFSET, fact.orderId());
    String ownId =
        switch (fact.input()) {
          case ORDERS -> null;
          case PAYMENTS -> fact.secondaryId();
        };
    if (ownId != null) {
      hash = mix(~hash, ownId);
    }
    return HashCommon.murmurHash3(hash);
  }

  static int stamp(Fact fact, boolean pending) {
    boolean versioned = fact instanceof Payment && !fact.version().isPlain();
    int flags =
        FactCodec.inputBit(fact.input()) << 2
            | (versioned ? VERSIONED : 0)
            | (pending ? PENDING : 0);
    return Math.toIntExact((fact.time() / Times.MINUTE) << FLAG_BITS) | flags;
  }

  static long minute(int stamp) {
    return (stamp >> FLAG_BITS) * Times.MINUTE;
  }

  static Input input(int stamp) {
    return FactCodec.inputOf(stamp >> 2);
  }

  static boolean isPending(int stamp) {
    return (stamp & PENDING) != 0;
  }

  static boolean isVersioned(int stamp) {
    return (stamp & VERSIONED) != 0;
  }

  /** Returns whether two stamps have the same minute and input. */
  static boolean coincide(int left, int right) {
    return (left | PENDING | VERSIONED) == (right | PENDING | VERSIONED);
  }

  private static long mix(long hash, String text) {
    for (int index = 0; index < text.length(); index++) {
      hash = (hash ^ text.charAt(index)) * FNV_PRIME;
    }
    return hash;
  }
}
