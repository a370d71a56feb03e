package io.paylake.flink;

import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.jobmaster.JobResult;

/** How a job has ended. */
public final class JobEnd {
  private final JobResult result;

  JobEnd(JobResult result) {
    this.result = result;
  }

  /** Returns false if the job was cancelled, and throws its failure if it failed. */
  public boolean finished() throws Exception {
    try {
      result.toJobExecutionResult(JobEnd.class.getClassLoader());
      return true;
    } catch (JobCancellationException cancelled) {
      return false;
    }
  }
}
