package io.paylake.join.live;

import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.flow.Rows;
import io.paylake.join.interval.JoinObserver;
import io.paylake.join.live.publish.Feed;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Adds the live feed to the topology. Without {@code live} in the configuration, it adds nothing.
 */
public final class LiveSteps {
  private LiveSteps() {}

  public static JoinObserver.Factory observers(Config config, RunMode mode) {
    if (config.live() == null) {
      return (task, clock, output) -> JoinObserver.NONE;
    }
    Freshness freshness = Freshness.of(config);
    return (task, clock, output) ->
        new LiveObserver(
            freshness,
            mode,
            new Update.Sender(
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks(),
                clock.watermark()),
            clock,
            System::currentTimeMillis,
            update -> output.collect(Update.TAG, new StreamRecord<>(update)));
  }

  /** Adds the publisher, after checking that its destinations can be reached. */
  public static void publish(
      Config config, SingleOutputStreamOperator<Rows> joined, DataStream<Rows> metrics) {
    if (config.live() == null) {
      return;
    }
    Feed.open(config).close();
    joined
        .getSideOutput(Update.TAG)
        .connect(metrics)
        .transform("live feed", Types.VOID, new PublishFeed(config))
        .uid("live-feed")
        .setParallelism(1)
        .setMaxParallelism(1);
  }
}
