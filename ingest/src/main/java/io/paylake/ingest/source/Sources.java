package io.paylake.ingest.source;

import io.paylake.common.config.SourceConfig;
import io.paylake.formats.MessageDecoder;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.element.SourceElementCodec;
import io.paylake.ingest.time.WatermarkGenerators;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Adds a block of an input to a job. */
public final class Sources {
  private Sources() {}

  /** Fails at once, naming the cause, when the input cannot be reached or does not exist. */
  public static SingleOutputStreamOperator<SourceElement> read(
      StreamExecutionEnvironment env, ReadPlan plan) {
    WatermarkGenerators.create(plan.watermark(), Thread.currentThread().getContextClassLoader());
    String name = plan.block().id();
    // The readers emit their own watermarks. Flink only keeps the readers of both inputs abreast.
    var aligned =
        WatermarkStrategy.<SourceElement>noWatermarks()
            .withWatermarkAlignment(
                "inputs",
                Duration.ofMillis(plan.maxDriftMillis()),
                Duration.ofMillis(plan.alignmentIntervalMillis()));
    SourceConfig source = plan.block().source();
    if (source instanceof SourceConfig.Kafka kafka) {
      // A wrong schema file would otherwise fail each reader at each restart.
      MessageDecoder.create(plan.config(), plan.block());
      return env.fromSource(KafkaInput.connect(plan, kafka), aligned, name, SourceElementCodec.TYPE)
          .uid(name + "-kafka");
    }
    var files = FileInput.find(plan, (SourceConfig.Files) source);
    return env.fromSource(files, aligned, name, SourceElementCodec.TYPE)
        .uid(name + "-files")
        .setParallelism(1);
  }
}
