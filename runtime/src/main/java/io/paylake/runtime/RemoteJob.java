package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.flink.RestJob;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;

/**
 * The stream, seen through Flink's REST API.
 *
 * @param token that of the job's submission
 */
record RemoteJob(RestJob job, String folder, String token) implements WatchedJob {
  private static final long POLL_MILLIS = 250;
  private static final long SAVEPOINT_ANSWER_SECONDS = 30;
  private static final long SETTLE_MILLIS = 3_000;
  private static final long METRICS_DELAY_MILLIS = 300;

  JobID id() {
    return job.id();
  }

  /**
   * Waits until every task runs, by when the committer has accepted the state. It throws the job's
   * failure if that comes first.
   *
   * @return false if the caller gave up
   */
  boolean awaitRunning(BooleanSupplier giveUp) throws Exception {
    for (Look look = look(); !look.running(); look = look()) {
      if (look.state().isGloballyTerminalState()) {
        result().get().finished();
        throw new PaylakeException("Job " + id() + " has been stopped meanwhile.");
      }
      if (giveUp.getAsBoolean()) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }

  JobHealth health(String address) throws InterruptedException {
    String status = job.state().status().name();
    String failure =
        job.lastFailure()
            .lines()
            .reduce((cause, line) -> line.startsWith("Caused by: ") ? line : cause)
            .orElse("")
            .replaceFirst("^(Caused by: )?(io\\.paylake[\\w.]+: )?", "");
    // Flink gathers metrics only once it is asked for them.
    Thread.sleep(METRICS_DELAY_MILLIS);
    return new JobHealth(
        address, status, failure, job.loads().stream().map(RemoteJob::stepOf).toList());
  }

  private static JobHealth.Step stepOf(RestJob.Load load) {
    return new JobHealth.Step(
        load.name(),
        load.backPressuredMillisPerSecond() / 1000,
        load.meanBytesIn() == 0 ? 1 : load.bytesIn() / load.meanBytesIn());
  }

  /** Stops the job with a last commit, and returns the savepoint's path. */
  String stop() throws Exception {
    CompletableFuture<String> savepoint = stopWithSavepoint();
    // Flink may never complete a savepoint whose job has ended.
    CompletableFuture.anyOf(savepoint, result()).handle((first, failure) -> first).get();
    try {
      if (!savepoint.isDone() && !result().isCompletedExceptionally()) {
        requireFinished();
      }
      return savepoint.get(SAVEPOINT_ANSWER_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      if (awaitEnd(SETTLE_MILLIS) && !result().isCompletedExceptionally()) {
        requireFinished();
      }
      throw new PaylakeException(
          ("The savepoint of job %s failed (%s). If the job still runs, try again. If it has ended,"
                  + " or you cancel it in Flink, the next run resumes from its last checkpoint.")
              .formatted(
                  id(), ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse("")),
          e);
    }
  }
}
