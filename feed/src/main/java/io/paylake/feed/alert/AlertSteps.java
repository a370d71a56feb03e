package io.paylake.feed.alert;

import io.paylake.common.config.AlertsConfig;
import io.paylake.common.config.Config;
import io.paylake.feed.JoinObserver;
import io.paylake.ingest.flink.CodecType;
import io.paylake.ingest.time.RunMode;
import io.paylake.warehouse.erasure.ErasedUsers;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Adds the alerts to the topology. Without {@code alerts} in the configuration, it adds nothing.
 */
public final class AlertSteps {
  private static final OutputTag<AlertUpdate> UPDATES =
      new OutputTag<>("alerts", new CodecType<>(AlertUpdate.class, AlertUpdate.CODEC));

  private AlertSteps() {}

  /** Returns other observers of the join, together with those of the alerts. */
  public static JoinObserver.Factory observers(
      Config config, RunMode mode, ErasedUsers erased, JoinObserver.Factory others) {
    if (config.alerts() == null) {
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
                update -> output.collect(UPDATES, new StreamRecord<>(update))));
  }

  /**
   * Adds the operator that finds and announces incidents.
   *
   * @param epochFolder the job's checkpoints. The journal lies beside them, to outlast a recovery.
   * @param joined the operator that the {@link #observers} watch
   */
  public static void announce(
      Config config,
      RunMode mode,
      ErasedUsers erased,
      String epochFolder,
      SingleOutputStreamOperator<?> joined) {
    AlertsConfig alerts = config.alerts();
    if (alerts == null) {
      return;
    }
    var journal = new Path(new Path(epochFolder).getParent(), "alerts");
    var operator =
        new AlertOperator(
            alerts, AlertSettings.of(config, mode), config.timeZone(), erased, journal);
    joined
        .getSideOutput(UPDATES)
        // Chained to a join of one subtask, its state would take on that one's maximum parallelism.
        .global()
        .transform("alerts", Types.VOID, operator)
        .uid("alerts")
        .setParallelism(1)
        .setMaxParallelism(1);
  }
}
