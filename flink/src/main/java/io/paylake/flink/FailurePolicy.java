package io.paylake.flink;

import java.io.Serializable;
import java.util.Optional;

/** Decides on the JobManager when a job has failed often enough. */
public interface FailurePolicy extends Serializable {
  /**
   * Takes a task's or a checkpoint's failure, and returns the one that is to end the job, if any.
   */
  Optional<? extends RuntimeException> failed(Throwable failure);

  void checkpointCompleted();
}
