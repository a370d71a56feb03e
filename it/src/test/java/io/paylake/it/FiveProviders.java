package io.paylake.it;

import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.Input;
import java.util.ArrayList;
import java.util.List;

/** A shop with five orders a second, each with an attempt at one of the providers p0 to p4. */
public final class FiveProviders {
  private static final String ATTEMPT =
      """
      {"order_id":"%s","amount":100,"pay_time":%s,"provider":"%s","status":"%s","error":"timeout"}""";

  private final Pipeline pipeline;
  private long time;
  private int orders;
  private int paid;

  /** Maps the payments of a pipeline, and starts at an event time. */
  public FiveProviders(Pipeline pipeline, long time) {
    this.pipeline =
        pipeline
            .set("payments.dimensions", "[provider]")
            .set("payments.fields", "{failure: error}")
            .set("payments.failed-when", "{status: [FAILED]}");
    this.time = time;
  }

  /** Sends the next stretch of event time, in which all attempts at one provider fail. */
  public void trade(long millis, String failing) {
    List<Fact> placed = new ArrayList<>();
    List<String> attempts = new ArrayList<>();
    for (long end = time + millis; time < end; time += 200, orders++) {
      String provider = "p" + orders % 5;
      boolean failed = provider.equals(failing) || orders % 19 == 0;
      paid += failed ? 0 : 1;
      placed.add(Facts.order("o" + orders, time));
      attempts.add(ATTEMPT.formatted("o" + orders, time, provider, failed ? "FAILED" : "OK"));
    }
    pipeline.send(0, placed).sendText(Input.PAYMENTS, 0, attempts.toArray(String[]::new));
  }

  public long time() {
    return time;
  }

  public int orders() {
    return orders;
  }

  public int paid() {
    return paid;
  }
}
