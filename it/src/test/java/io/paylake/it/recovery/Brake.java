package io.paylake.it.recovery;

import io.paylake.ingest.Reading;
import java.util.function.IntConsumer;
import org.apache.flink.api.common.eventtime.AscendingTimestampsWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** A watermark generator through which a test holds a reader up at rows of its choice. */
public final class Brake extends AscendingTimestampsWatermarks<Reading> {
  static final String WATERMARK = "{class: " + Brake.class.getName() + ", idle-after: 1h}";

  private static volatile IntConsumer action = row -> {};

  private int rows;

  /** Has each reader call this with the number of its row, from 1. */
  static void apply(IntConsumer onRow) {
    action = onRow;
  }

  static void release() {
    action = row -> {};
  }

  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void onEvent(Reading reading, long time, WatermarkOutput output) {
    action.accept(++rows);
    super.onEvent(reading, time, output);
  }
}
