package io.paylake.ingest.time;

import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.StateCodec;
import java.io.Serializable;

/**
 * What a checkpoint keeps of event time, which Flink itself forgets.
 *
 * @param ordersSeen with {@code paymentsSeen}, tells how many payments orders usually bring
 * @param unanswered the orders placed since the last payment
 * @param outage whether the payments are taken to be down
 */
public record ClockState(
    long watermark,
    long ordersWatermark,
    long paymentsWatermark,
    long newestTime,
    long ordersSeen,
    long paymentsSeen,
    ReaderWatermark.Arrivals unanswered,
    boolean outage)
    implements Serializable {

  /** Returns the state of a stream that has read nothing, and may write nothing before a time. */
  public static ClockState startingAt(long watermark, long newestTime) {
    return new ClockState(
        watermark, Times.NONE, Times.NONE, newestTime, 0, 0, ReaderWatermark.Arrivals.NONE, false);
  }

  /** Combines subtasks' states. The later watermark wins, so nothing closed is opened again. */
  public ClockState merge(ClockState other) {
    return new ClockState(
        Math.max(watermark, other.watermark),
        Math.max(ordersWatermark, other.ordersWatermark),
        Math.max(paymentsWatermark, other.paymentsWatermark),
        Math.max(newestTime, other.newestTime),
        Math.max(ordersSeen, other.ordersSeen),
        Math.max(paymentsSeen, other.paymentsSeen),
        unanswered.count() >= other.unanswered.count() ? unanswered : other.unanswered,
        outage || other.outage);
  }

  /** The state in a checkpoint. */
  public static final class StoredForm implements StateCodec<ClockState> {
    @Override
    public String id() {
      return "io.paylake.join.clock.ClockState$Format";
    }

    @Override
    public int version() {
      return 1;
    }

    @Override
    public void write(ClockState state, ByteWriter out) {
      out.writeOptional(state.watermark);
      out.writeOptional(state.ordersWatermark);
      out.writeOptional(state.paymentsWatermark);
      out.writeOptional(state.newestTime);
      out.writeUnsigned(state.ordersSeen);
      out.writeUnsigned(state.paymentsSeen);
      state.unanswered.write(out);
      out.writeBoolean(state.outage);
    }

    @Override
    public ClockState read(ByteReader in, int version) {
      return new ClockState(
          in.readOptional(),
          in.readOptional(),
          in.readOptional(),
          in.readOptional(),
          in.readUnsigned(),
          in.readUnsigned(),
          ReaderWatermark.Arrivals.read(in),
          in.readBoolean());
    }
  }
}
