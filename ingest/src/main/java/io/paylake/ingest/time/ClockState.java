package io.paylake.ingest.time;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.TimeClusters;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.StateCodec;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * What a checkpoint keeps of event time, which Flink itself forgets.
 *
 * @param newestTime a time that a drain must seal, besides the newest of {@code times}
 * @param times of the records read
 * @param evidence as {@link Evidence#toBytes} gives it, or empty
 * @param outages those known from elsewhere, as {@link Evidence#presume} takes them. They are not
 *     stored.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record ClockState(
    long watermark,
    long ordersWatermark,
    long paymentsWatermark,
    long newestTime,
    TimeClusters times,
    byte[] evidence,
    Map<String, Long> outages)
    implements Serializable {
  /** Returns the state of a stream that has read nothing, and may write nothing before a time. */
  public static ClockState startingAt(long watermark, long newestTime, Map<String, Long> outages) {
    return new ClockState(
        watermark, Times.NONE, Times.NONE, newestTime, new TimeClusters(), new byte[0], outages);
  }

  /** Combines subtasks' states. The later watermark wins, so nothing closed is opened again. */
  public ClockState merge(ClockState other) {
    Map<String, Long> allOutages = new HashMap<>(outages);
    allOutages.putAll(other.outages);
    return new ClockState(
        Math.max(watermark, other.watermark),
        Math.max(ordersWatermark, other.ordersWatermark),
        Math.max(paymentsWatermark, other.paymentsWatermark),
        Math.max(newestTime, other.newestTime),
        new TimeClusters().addAll(times).addAll(other.times),
        evidence.length > 0 ? evidence : other.evidence,
        allOutages);
  }

  /** Returns what still holds after a restate, which opens the unsealed time again. */
  public ClockState reopened() {
    return new ClockState(
        Times.NONE, Times.NONE, Times.NONE, newestTime, times, new byte[0], outages);
  }

  /** The state in a checkpoint. Version 1 knew of one outage, that of all payments. */
  public static final class StoredForm implements StateCodec<ClockState> {
    @Override
    public String id() {
      return "io.paylake.join.clock.ClockState$Format";
    }

    @Override
    public int version() {
      return 2;
    }

    @Override
    public void write(ClockState state, ByteWriter out) {
      out.writeOptional(state.watermark);
      out.writeOptional(state.ordersWatermark);
      out.writeOptional(state.paymentsWatermark);
      out.writeOptional(state.newestTime);
      state.times.write(out);
      out.writeBytes(state.evidence);
    }

    @Override
    public ClockState read(ByteReader in, int version) {
      long watermark = in.readOptional();
      long orders = in.readOptional();
      long payments = in.readOptional();
      long newest = in.readOptional();
      if (version > 1) {
        return new ClockState(
            watermark, orders, payments, newest, TimeClusters.read(in), in.readBytes(), Map.of());
      }
      for (int counter = 0; counter < 5; counter++) {
        in.readUnsigned();
      }
      Map<String, Long> outages =
          in.readBoolean()
              ? Map.of(Input.PAYMENTS.label(), payments == Times.NONE ? watermark : payments)
              : Map.of();
      return new ClockState(
          watermark, orders, payments, newest, new TimeClusters(), new byte[0], outages);
    }
  }
}
