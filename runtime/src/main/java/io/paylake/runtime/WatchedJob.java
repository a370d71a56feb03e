package io.paylake.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.jobmaster.JobResult;

/** A submitted stream, as the process that follows it sees it. */
interface WatchedJob {
  /**
   * The job at one moment.
   *
   * @param running whether every subtask has restored its state and runs
   * @param shardsFinished the shards of the join that have reached the end of a bounded run
   */
  record Look(JobStatus state, boolean running, long shardsFinished, long rowsRead) {}

  Look look() throws ExecutionException, InterruptedException;

  /** Completes when the job has ended. */
  CompletableFuture<JobResult> result();

  /** Ends the job with a last commit, leaving open orders open, and gives the savepoint's path. */
  CompletableFuture<String> stopWithSavepoint();
}
