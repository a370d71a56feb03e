package io.paylake.join;

import io.paylake.common.config.Config;
import io.paylake.flink.JobPlan;
import io.paylake.join.commit.TableHandles;
import io.paylake.join.start.MappingChanges;
import io.paylake.join.start.RunOptions;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.Submission;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A stream that may start, on an embedded Flink or on a cluster alike.
 *
 * @param options all the Flink options of the job
 * @param before the stream as the warehouse knew it when this start was chosen
 */
public record Launch(
    Configuration options, StreamJob job, Submission submission, StreamStatus before) {
  /** A job parameter, shown by Flink's REST API: the id of the warehouse that the job writes. */
  public static final String WAREHOUSE = "paylake.warehouse";

  /** A job parameter: the folder in which the next start looks for the job's last savepoint. */
  public static final String FOLDER = "paylake.folder";

  /** A job parameter: the token of the submission. */
  public static final String SUBMISSION = "paylake.submission";

  /**
   * Chooses where the job starts. No other stream may be running.
   *
   * @param checked options that have passed {@link FlinkSettings#check}
   */
  public static Launch prepare(
      Config config,
      Warehouse warehouse,
      Configuration checked,
      RunOptions request,
      Submission submission)
      throws IOException {
    StreamStatus before = StreamStatus.read(warehouse);
    StartPoint start = StartPoint.choose(config, warehouse, before, request);
    MappingChanges.note(config, warehouse, start.fresh());
    Configuration options = FlinkSettings.forJob(config, checked, start);
    var parameters =
        new HashMap<>(options.getOptional(PipelineOptions.GLOBAL_JOB_PARAMETERS).orElse(Map.of()));
    parameters.put(WAREHOUSE, start.fresh().warehouseId());
    parameters.put(FOLDER, start.folder());
    parameters.put(SUBMISSION, submission.token());
    options.set(PipelineOptions.GLOBAL_JOB_PARAMETERS, parameters);
    TableHandles tables = TableHandles.of(warehouse);
    boolean builtAnew = start.restoreFrom() == null || start.handover() != null;
    var job =
        new StreamJob(
            config, request, start, tables, tables.erased().inState(warehouse, builtAnew));
    return new Launch(options, job, submission, before);
  }

  /** Builds the job in an environment that was made with {@link #options}. */
  public JobPlan plan(StreamExecutionEnvironment env) {
    job.addTo(env, submission);
    return new JobPlan(env).watchedBy(new FailureStreak());
  }

  public String folder() {
    return job.start().folder();
  }
}
