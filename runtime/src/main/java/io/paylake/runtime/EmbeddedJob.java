package io.paylake.runtime;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.flink.JobPlan;
import io.paylake.flink.LocalJob;
import io.paylake.flink.PrivateCluster;
import io.paylake.join.FailureStreak;
import io.paylake.join.Launch;
import io.paylake.warehouse.LocalFileIO;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The stream on the Flink in this process. */
record EmbeddedJob(LocalJob job, String folder) implements WatchedJob {
  static EmbeddedJob submit(PrivateCluster cluster, Launch launch)
      throws ExecutionException, InterruptedException {
    JobPlan plan = launch.plan(new StreamExecutionEnvironment(launch.options()));
    return new EmbeddedJob(cluster.submit(plan), launch.folder());
  }

  @Override
  public void requireTriesLeft() throws ExecutionException, InterruptedException {
    LocalJob.FailureHistory failures = job.failures();
    if (failures.failedCheckpoints() >= Outages.TRIES_WITHOUT_OUTAGE) {
      requireWritableFolder();
    }
    var streak = new FailureStreak();
    for (Throwable failure : failures.recent()) {
      streak
          .failed(failure)
          .ifPresent(
              last -> {
                throw last;
              });
    }
  }

  /**
   * Flink says "Mkdirs failed" alike for a full disk, which can heal, and for a forbidden folder.
   */
  private void requireWritableFolder() {
    if (!LocalFileIO.isLocal(folder)) {
      return;
    }
    try {
      Path own = Files.createDirectories(LocalFileIO.pathOf(folder).resolve(job.id().toString()));
      own.getFileSystem().provider().checkAccess(own, AccessMode.WRITE);
    } catch (IOException e) {
      if (!Outages.canHeal(e)) {
        throw new PaylakeException(
            "Checkpoints keep failing, since their folder cannot be written (%s). Check checkpoints.path and its rights. Then \"paylake run\" goes on."
                .formatted(e),
            e);
      }
    }
  }
}
