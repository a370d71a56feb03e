package io.paylake.flink;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;

/** A submitted job. */
public interface FlinkJob {
  /**
   * The job at one moment.
   *
   * @param running whether every subtask has restored its state and runs
   */
  record State(JobStatus status, boolean running, Map<String, String> accumulators) {
    public long count(String accumulator) {
      return Long.parseLong(accumulators.getOrDefault(accumulator, "0"));
    }
  }

  JobID id();

  State state() throws ExecutionException, InterruptedException;

  /** Gives the same future at each call. */
  CompletableFuture<JobEnd> end();

  /** Ends the job without moving its watermark, and gives the path of a native savepoint. */
  CompletableFuture<String> stopWithSavepoint(String folder);
}
