package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.flink.FlinkJob;
import io.paylake.flink.JobEnd;
import io.paylake.join.StreamJob;
import io.paylake.join.interval.IntervalJoin;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobStatus;

/** A submitted stream, as the process that follows it sees it. */
interface WatchedJob {
  /**
   * The job at one moment.
   *
   * @param running whether every subtask has restored its state and runs
   * @param shardsFinished the shards of the join that have reached the end of a bounded run
   */
  record Look(JobStatus state, boolean running, long shardsFinished, long rowsRead) {}

  FlinkJob job();

  /** Returns where the next start looks for the job's last savepoint. */
  String folder();

  default Look look() throws ExecutionException, InterruptedException {
    FlinkJob.State state = job().state();
    return new Look(
        state.status(),
        state.running(),
        state.count(IntervalJoin.SHARDS_FINISHED),
        state.count(StreamJob.ROWS_READ));
  }

  /** Completes when the job has ended. */
  default CompletableFuture<JobEnd> result() {
    return job().end();
  }

  /** Ends the job with a last commit, leaving open orders open, and gives the savepoint's path. */
  default CompletableFuture<String> stopWithSavepoint() {
    return job().stopWithSavepoint(folder());
  }

  /**
   * Throws if the job keeps failing for a cause that cannot heal. The job ends itself when its
   * tasks or checkpoints do, but it cannot see a failure on the JobManager, as of a source's
   * enumerator.
   */
  default void requireTriesLeft() throws ExecutionException, InterruptedException {}

  /** Waits for a while, and returns whether the job has ended. */
  default boolean awaitEnd(long millis) throws InterruptedException {
    try {
      result().get(millis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return result().isDone();
    }
    return true;
  }

  /** Waits for the job's end, and throws unless that came with a final commit. */
  default void requireFinished() throws Exception {
    if (!result().get().finished()) {
      throw new PaylakeException(
          "The job was cancelled in Flink, with no final commit. \"paylake run\" resumes from its last checkpoint.");
    }
  }
}
