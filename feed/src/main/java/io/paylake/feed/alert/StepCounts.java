package io.paylake.feed.alert;

import io.paylake.common.Dimensions;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became known in one step of event time.
 *
 * @param end the first time after the step
 * @param earlyPay the orders whose early period ended in it
 */
record StepCounts(long end, List<Attempts> attempts, Trials earlyPay) {
  static final long MILLIS = 5 * Times.SECOND;

  /** What the detector knows of an attempt. */
  record Traits(Dimensions dimensions, boolean failed, @Nullable String failureCode) {}

  /** So many attempts that are alike. */
  record Attempts(Traits traits, long count) {
    Trials trials() {
      return new Trials(traits.failed() ? 0 : count, count);
    }
  }

  static long endOf(long time) {
    return time - Math.floorMod(time, MILLIS) + MILLIS;
  }

  StepCounts plus(StepCounts other) {
    List<Attempts> both = new ArrayList<>(attempts);
    both.addAll(other.attempts);
    return new StepCounts(end, both, earlyPay.plus(other.earlyPay));
  }

  void write(ByteWriter out) {
    out.writeSigned(end);
    out.writeAll(
        attempts,
        (each, to) -> {
          to.writeDimensions(each.traits().dimensions());
          to.writeBoolean(each.traits().failed());
          to.writeOptionalText(each.traits().failureCode());
          to.writeUnsigned(each.count());
        });
    out.writeUnsigned(earlyPay.succeeded());
    out.writeUnsigned(earlyPay.total());
  }

  static StepCounts read(ByteReader in) {
    return new StepCounts(
        in.readSigned(),
        in.readAll(
            from ->
                new Attempts(
                    new Traits(from.readDimensions(), from.readBoolean(), from.readOptionalText()),
                    from.readUnsigned())),
        new Trials(in.readUnsigned(), in.readUnsigned()));
  }
}
