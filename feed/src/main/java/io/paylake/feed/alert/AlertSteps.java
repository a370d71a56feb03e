package io.paylake.feed.alert;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.feed.JoinObserver;
import io.paylake.ingest.flink.CodecType;
import io.paylake.ingest.time.RunMode;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Adds the search for incidents to the topology of a live stream, or of any with {@code alerts} in
 * its configuration. Without that section, incidents go to the dashboard alone.
 */
public final class AlertSteps {
  private static final OutputTag<AlertUpdate> UPDATES =
      new OutputTag<>("alerts", new CodecType<>(AlertUpdate.class, AlertUpdate.CODEC));

  /**
   * Older records have next to no weight in the recent levels, so a replay is spared their cost.
   */
  private static final long LEARNING_MILLIS = Times.DAY;

  private AlertSteps() {}

  private static boolean watches(Config config, RunMode mode) {
    return config.alerts() != null || mode == RunMode.LIVE;
  }

  /** Returns other observers of the join, together with those of the alerts. */
  public static JoinObserver.Factory observers(
      Config config, RunMode mode, ErasedUsers erased, JoinObserver.Factory others) {
    if (!watches(config, mode)) {
      return others;
    }
    AlertSettings settings = AlertSettings.of(config, mode);
    return (task, clock, output) ->
        JoinObserver.both(
            others.create(task, clock, output),
            new AlertObserver(
                settings,
                erased,
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks(),
                clock,
                System.currentTimeMillis() - LEARNING_MILLIS,
                update -> output.collect(UPDATES, new StreamRecord<>(update))));
  }

  /**
   * Adds the operator that finds and announces incidents. Before each checkpoint it emits a
   * sentence for each that is open.
   *
   * @param epochFolder the job's checkpoints. The journal lies beside them, to outlast a recovery.
   * @param joined the operator that the {@link #observers} watch
   */
  public static Optional<DataStream<String>> announce(
      Config config,
      RunMode mode,
      ErasedUsers erased,
      String epochFolder,
      SingleOutputStreamOperator<?> joined) {
    if (!watches(config, mode)) {
      return Optional.empty();
    }
    var journal = new Path(new Path(epochFolder).getParent(), "alerts");
    var operator =
        new AlertOperator(
            config.alerts(), AlertSettings.of(config, mode), config.timeZone(), erased, journal);
    return Optional.of(
        joined
            .getSideOutput(UPDATES)
            // Chained to a join of one subtask, its state would take on that one's maximum
            // parallelism.
            .global()
            .transform("alerts", Types.STRING, operator)
            .uid("alerts")
            .setParallelism(1)
            .setMaxParallelism(1));
  }
}
