package io.paylake.ingest.time;

import static java.util.Objects.requireNonNull;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.ingest.Reading;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.AscendingTimestampsWatermarks;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;

/**
 * Makes the watermark generator for one partition. A generator sees the usable records and the
 * markers, each with its event time.
 */
public final class WatermarkGenerators {
  private WatermarkGenerators() {}

  public static WatermarkGenerator<Reading> create(WatermarkConfig config, ClassLoader classes) {
    Duration maxDelay = Duration.ofMillis(config.maxDelayMillis());
    return switch (config.strategy()) {
      case BOUNDED -> new BoundedOutOfOrdernessWatermarks<>(maxDelay);
      case MONOTONOUS -> new AscendingTimestampsWatermarks<>();
      case PUNCTUATED -> new PunctuatedWatermarks();
      case HYBRID -> new HybridWatermarks(maxDelay);
      case CUSTOM -> load(requireNonNull(config.generatorClass()), classes);
    };
  }

  @SuppressWarnings("unchecked")
  private static WatermarkGenerator<Reading> load(String name, ClassLoader classes) {
    try {
      Class<?> type = Class.forName(name, false, classes);
      return type.asSubclass(WatermarkGenerator.class).getConstructor().newInstance();
    } catch (ClassNotFoundException e) {
      throw new ConfigException(
          "watermark.class is \"%s\", which was not found. Add its jar to PAYLAKE_CLASSPATH."
              .formatted(name));
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new ConfigException(
          ("watermark.class is \"%s\", but it must be a public WatermarkGenerator<Reading> with a"
                  + " public constructor that takes no arguments (%s).")
              .formatted(name, e));
    }
  }
}
