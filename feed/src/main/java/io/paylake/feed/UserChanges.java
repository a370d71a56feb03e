package io.paylake.feed;

import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;

/** Changes to users' unpaid orders. A user seldom comes twice in one update, so none are merged. */
final class UserChanges {
  private final ByteWriter packed = new ByteWriter();

  interface Visitor {
    void change(long minute, String userId, int unpaidOrders);
  }

  /** Adds or takes away an order, if it is unpaid and has a user. */
  void add(Verdict verdict, int sign) {
    String userId = verdict.order().userId();
    if (!verdict.paidInTime() && userId != null) {
      packed.writeSigned(Math.floorDiv(verdict.order().time(), Times.MINUTE));
      packed.writeText(userId);
      packed.writeSigned(sign);
    }
  }

  void forEach(Visitor visitor) {
    for (var in = new ByteReader(packed.buffer(), packed.size()); in.hasMore(); ) {
      visitor.change(in.readSigned() * Times.MINUTE, in.readText(), (int) in.readSigned());
    }
  }

  void write(ByteWriter out) {
    out.writeBytes(packed.toByteArray());
  }

  void read(ByteReader in) {
    byte[] bytes = in.readBytes();
    packed.append(bytes, 0, bytes.length);
  }
}
