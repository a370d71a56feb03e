package io.paylake.ingest.time;

import io.paylake.ingest.Reading;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** Trails the newest record by a bound, and jumps ahead to each marker's time. */
final class HybridWatermarks extends BoundedOutOfOrdernessWatermarks<Reading> {
  private final PunctuatedWatermarks markers = new PunctuatedWatermarks();

  HybridWatermarks(Duration maxDelay) {
    super(maxDelay);
  }

  @Override
  public void onEvent(Reading reading, long time, WatermarkOutput output) {
    super.onEvent(reading, time, output);
    markers.onEvent(reading, time, output);
  }
}
