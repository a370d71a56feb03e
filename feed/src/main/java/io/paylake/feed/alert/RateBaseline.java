package io.paylake.feed.alert;

import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;

/** A rate's recent level: an average in which older trials count for less. */
final class RateBaseline {
  private static final double HALF_LIFE_MILLIS = Times.HOUR;
  private static final double LEAST_TRIALS = 50;

  /** So many trials are kept however old they are, so the level outlasts a night. */
  private static final double LASTING_TRIALS = 500;

  private double succeeded;
  private double total;
  private long time;

  void add(long now, Trials trials) {
    if (trials.total() == 0) {
      return;
    }
    double kept =
        total <= LASTING_TRIALS
            ? 1
            : Math.max(LASTING_TRIALS / total, Math.pow(0.5, (now - time) / HALF_LIFE_MILLIS));
    succeeded = kept * succeeded + trials.succeeded();
    total = kept * total + trials.total();
    time = now;
  }

  boolean isKnown() {
    return total >= LEAST_TRIALS && succeeded >= 1;
  }

  double rate() {
    return succeeded / total;
  }

  /** Returns the rate less its standard error, after Agresti and Coull, lest luck raise the bar. */
  double cautiousRate() {
    double rate = (succeeded + 2) / (total + 4);
    return Math.min(rate(), rate - Math.sqrt(rate * (1 - rate) / (total + 4)));
  }

  /** Returns how much traffic it has had of late. */
  double weight(long now) {
    return total * Math.pow(0.5, (double) (now - time) / Times.DAY);
  }

  void write(ByteWriter out) {
    out.writeDouble(succeeded);
    out.writeDouble(total);
    out.writeSigned(time);
  }

  void read(ByteReader in) {
    succeeded = in.readDouble();
    total = in.readDouble();
    time = in.readSigned();
  }
}
