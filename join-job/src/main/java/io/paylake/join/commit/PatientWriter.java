package io.paylake.join.commit;

import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.Lineage;
import io.paylake.warehouse.stream.Refusal;
import io.paylake.warehouse.stream.StreamCommit;
import io.paylake.warehouse.stream.StreamWriter;
import io.paylake.warehouse.stream.Submission;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out a catalog or disk that fails, for as long as it takes. Only a refusal ends the job. */
final class PatientWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PatientWriter.class);
  private static final long FIRST_PAUSE_MILLIS = 200;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;

  private final Config config;
  private final Submission submission;
  private final long frontierAtStart;
  private @Nullable Warehouse warehouse;

  PatientWriter(Config config, Submission submission, long frontierAtStart) {
    this.config = config;
    this.submission = submission;
    this.frontierAtStart = frontierAtStart;
  }

  void claim(Lineage lineage) {
    persist(writer -> writer.claim(lineage));
  }

  void commit(StreamCommit commit) {
    persist(writer -> writer.commit(commit, System.currentTimeMillis()));
  }

  private void persist(Consumer<StreamWriter> step) {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        if (warehouse == null) {
          warehouse = Warehouse.open(config);
        }
        step.accept(new StreamWriter(warehouse, submission, frontierAtStart));
        if (pause > FIRST_PAUSE_MILLIS) {
          LOG.warn("The warehouse takes commits again.");
        }
        return;
      } catch (Refusal | ConfigException e) {
        throw new SuppressRestartsException(e);
      } catch (RuntimeException e) {
        if (Thread.currentThread().isInterrupted()
            || ExceptionUtils.hasCause(e, InterruptedException.class)) {
          throw new CancelTaskException(e);
        }
        LOG.warn(
            "The warehouse does not take the commit ({}). Nothing is lost; trying again in {} ms.",
            ExceptionUtils.getRootCauseMessage(e),
            pause,
            e);
        // A fresh connection, in case this one is what broke.
        close();
        sleep(pause);
      }
    }
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelTaskException(e);
    }
  }

  @Override
  public void close() {
    Warehouse open = warehouse;
    warehouse = null;
    IOUtils.closeQuietly(open);
  }
}
