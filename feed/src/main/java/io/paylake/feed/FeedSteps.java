package io.paylake.feed;

import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.config.Config;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.ingest.time.RunMode;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.stream.Handover;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Adds the live feed to the topology. Without {@code live} in the configuration, it adds nothing.
 */
public final class FeedSteps {
  private FeedSteps() {}

  public static JoinObserver.Factory observers(Config config, RunMode mode) {
    if (config.live() == null) {
      return (task, clock, output) -> JoinObserver.NONE;
    }
    Freshness freshness = Freshness.of(config);
    boolean countsAttempts = FeedWriter.publishesAttempts(config);
    return (task, clock, output) ->
        new FeedObserver(
            freshness,
            mode,
            new FeedUpdate.Sender(
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks(),
                clock.watermark(),
                countsAttempts),
            clock,
            System::currentTimeMillis,
            update -> output.collect(FeedUpdate.TAG, new StreamRecord<>(update)));
  }

  /** Reads the rows of {@code order_metrics} out of an element of the job's stream. */
  public interface MetricRows<T> extends Function<T, List<MinuteMetrics>>, Serializable {}

  /**
   * Adds the publishing operator, after checking that its destinations can be reached.
   *
   * @param joined the operator that the {@link #observers} watch
   * @param metrics the final metrics, which the same watermark follows
   */
  public static <T> void publish(
      Config config,
      ErasedUsers erased,
      @Nullable Handover handover,
      SingleOutputStreamOperator<?> joined,
      DataStream<T> metrics,
      MetricRows<T> rows) {
    if (config.live() == null) {
      return;
    }
    FeedWriter.open(config).close();
    joined
        .getSideOutput(FeedUpdate.TAG)
        .connect(metrics)
        .transform("live feed", Types.VOID, new FeedOperator<>(config, erased, handover, rows))
        .uid("live-feed")
        .setParallelism(1)
        .setMaxParallelism(1);
  }
}
