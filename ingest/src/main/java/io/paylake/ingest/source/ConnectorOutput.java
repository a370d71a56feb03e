package io.paylake.ingest.source;

import io.paylake.ingest.Reading;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;

/** Takes a connector's records in place of Flink. Connectors emit no watermarks of their own. */
record ConnectorOutput(Consumer<Reading> readings) implements ReaderOutput<Reading> {
  @Override
  public void collect(Reading reading) {
    readings.accept(reading);
  }

  @Override
  public void collect(Reading reading, long timestamp) {
    readings.accept(reading);
  }

  @Override
  public SourceOutput<Reading> createOutputForSplit(String splitId) {
    return this;
  }

  @Override
  public void releaseOutputForSplit(String splitId) {}

  @Override
  public void emitWatermark(Watermark watermark) {}

  @Override
  public void markIdle() {}

  @Override
  public void markActive() {}
}
