package io.paylake.ingest.time;

import io.paylake.ingest.Reading;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** Only markers move the watermark, each to its own time. */
final class PunctuatedWatermarks implements WatermarkGenerator<Reading> {
  @Override
  public void onEvent(Reading reading, long time, WatermarkOutput output) {
    // A filtered row reaches a generator only when it is a marker.
    if (!(reading instanceof Reading.Usable usable) || usable.marker()) {
      output.emitWatermark(new Watermark(time));
    }
  }

  @Override
  public void onPeriodicEmit(WatermarkOutput output) {}
}
