package io.paylake.reconcile.job;

import io.paylake.common.PaylakeException;
import io.paylake.flink.EmbeddedExecutors;
import io.paylake.flink.TaskFailures;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job's topology. It writes files and commits nothing.
 *
 * <pre>
 * route -+-> fingerprint -> match -> fetch predecessors -> recompute -> copy untouched rows
 *        +------------------------------^---------------------^
 * </pre>
 */
final class BatchJob {

  private final Plan plan;

  private BatchJob(Plan plan) {
    this.plan = plan;
  }

  /** Runs the job, on an embedded cluster unless the options or the launcher name another. */
  static BatchOutput run(Plan plan, BatchOptions options) {
    var environment = EmbeddedExecutors.environment(options.toFlink());
    List<TaskResult> results = new ArrayList<>();
    try (var reported =
        new BatchJob(plan).build(environment).executeAndCollect("paylake reconcile")) {
      reported.forEachRemaining(results::add);
    } catch (Exception e) {
      throw failure(e);
    }
    return new BatchOutput(results);
  }

  private DataStream<TaskResult> build(StreamExecutionEnvironment environment) {
    int slots = plan.sizing().parallelism();
    int hourTasks = plan.assignment().tasks();
    var routed =
        environment
            .fromData(Types.INT, 0)
            .rebalance()
            .transform("route late records", RecordBatch.TYPE, new RouteLateRecords(plan))
            .setParallelism(slots);
    var records = toTask(routed, RecordBatch::task);
    var fingerprints =
        records
            .transform(
                "fingerprint ids", FingerprintRecords.Batch.TYPE, new FingerprintRecords(plan))
            .setParallelism(hourTasks);
    var requests =
        toTask(fingerprints, FingerprintRecords.Batch::task)
            .transform(
                "match fingerprints", FetchPredecessors.Request.TYPE, new MatchFingerprints(plan))
            .setParallelism(plan.matchTasks());
    var predecessors =
        records
            .connect(toTask(requests, FetchPredecessors.Request::task))
            .transform("fetch predecessors", RecordBatch.TYPE, new FetchPredecessors(plan))
            .setParallelism(hourTasks);
    var recomputed =
        records
            .connect(toTask(predecessors, RecordBatch::task))
            .transform(
                "recompute hours", CopyUntouchedRows.Rewritten.TYPE, new RecomputeHours(plan))
            .setParallelism(hourTasks);
    var copied =
        recomputed
            .broadcast()
            .transform("copy untouched rows", Types.VOID, new CopyUntouchedRows(plan))
            .setParallelism(slots);
    return routed
        .getSideOutput(BatchStage.RESULTS)
        .union(
            recomputed.getSideOutput(BatchStage.RESULTS), copied.getSideOutput(BatchStage.RESULTS))
        .global()
        .map(result -> result, TaskResult.TYPE)
        .name("results")
        .setParallelism(1);
  }

  /** Shuffles each element to the task that it names. */
  private static <T> DataStream<T> toTask(DataStream<T> elements, KeySelector<T, Integer> taskOf) {
    return elements.partitionCustom((Integer task, int tasks) -> task, taskOf);
  }

  private static PaylakeException failure(Exception e) {
    if (TaskFailures.causesOf(e).stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      return new PaylakeException(
          "Reconcile ran out of memory and changed nothing. Give it a larger heap, as in"
              + " PAYLAKE_JAVA_OPTS=-Xmx4g, or lower flink.parallelism.default.",
          e);
    }
    Throwable cause = e;
    while (!(cause instanceof PaylakeException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause instanceof PaylakeException known
        ? known
        : new PaylakeException(
            "Reconcile failed and changed nothing: "
                + cause
                + ". Run it again once that is mended.",
            e);
  }
}
