package io.paylake.join.commit;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.flink.TaskFailures;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.StreamHold;
import io.paylake.warehouse.stream.CommitLineage;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.StreamCommit;
import io.paylake.warehouse.stream.StreamRefusedException;
import io.paylake.warehouse.stream.StreamWriter;
import io.paylake.warehouse.stream.Submission;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Calls {@link StreamWriter} again for as long as an {@linkplain Outages outage} lasts. Any other
 * failure ends the job after a few tries, and a refusal at once.
 */
final class RetryingCommitter implements AutoCloseable {
  private static final String WAITING = "The stream waits and tries again.";
  private static final long SILENCE_SECONDS = 15;
  private static final String SILENT =
      "The warehouse has not answered for %d s: its catalog may be locked or out of reach. "
          .formatted(SILENCE_SECONDS);
  private static final long FIRST_PAUSE_MILLIS = 200;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  private final Config config;
  private final Submission submission;
  private final long frontierAtStart;
  private final ThrottledWarning warning = new ThrottledWarning();
  private final ThrottledWarning unpublished = new ThrottledWarning();
  private @Nullable Warehouse warehouse;
  private @Nullable StreamWriter writer;

  RetryingCommitter(Config config, Submission submission, long frontierAtStart) {
    this.config = config;
    this.submission = submission;
    this.frontierAtStart = frontierAtStart;
  }

  /** A repair holds the stream and then looks for a heartbeat, so one of the two sees the other. */
  void claim(CommitLineage lineage, long lastHold) {
    retryUntilDone(
        writer -> {
          writer.claim(lineage);
          if (!submission.token().equals(lineage.writtenBy())) {
            StreamHold.requireNoneSince(lastHold, requireNonNull(warehouse));
          }
        });
  }

  void commit(StreamCommit commit, @Nullable OpenFigures open) {
    retryUntilDone(
        writer -> {
          if (open != null) {
            publish(writer, commit, open);
          }
          writer.commit(commit, System.currentTimeMillis());
        });
  }

  /** Provisional figures are not worth holding up the tables for. */
  private void publish(StreamWriter writer, StreamCommit commit, OpenFigures open) {
    try {
      writer.publish(commit.mark(), open);
      unpublished.passed("The open figures are written again.");
    } catch (RuntimeException e) {
      unpublished.failed(
          "error",
          "The open figures cannot be written (%s), so the dashboard lacks the newest minutes."
              .formatted(ExceptionUtils.getRootCauseMessage(e)),
          e);
    }
  }

  private void retryUntilDone(Consumer<StreamWriter> step) {
    int triesLeft = Outages.TRIES_WITHOUT_OUTAGE;
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        attempt(step);
        warning.passed("The warehouse takes commits again.");
        return;
      } catch (StreamRefusedException | ConfigException e) {
        throw TaskFailures.fatal(e);
      } catch (RuntimeException e) {
        if (Thread.currentThread().isInterrupted()
            || ExceptionUtils.hasCause(e, InterruptedException.class)) {
          throw TaskFailures.cancelled(e);
        }
        String cause = ExceptionUtils.getRootCauseMessage(e);
        if (!Outages.canHeal(e) && --triesLeft == 0) {
          throw TaskFailures.fatal(
              new PaylakeException(
                  ("The warehouse does not take the commit, and waiting will not mend that: %s. Check the tables, and the credentials and rights in warehouse.catalog."
                          + " Then \"paylake run\" makes the commit and goes on.")
                      .formatted(cause.replaceFirst("\\.$", "")),
                  e));
        }
        warning.failed(
            "error", "The warehouse does not take the commit (" + cause + "). " + WAITING, e);
        // A fresh connection, in case this one is what broke.
        close();
        sleep(pause);
      }
    }
  }

  /** A catalog that is locked, or whose packets are dropped, fails only after a long silence. */
  private void attempt(Consumer<StreamWriter> step) {
    var done = new AtomicBoolean();
    CompletableFuture.delayedExecutor(SILENCE_SECONDS, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (!done.get()) {
                warning.began(SILENT + WAITING);
              }
            });
    try {
      if (writer == null) {
        warehouse = Warehouse.open(config);
        writer = new StreamWriter(warehouse, submission, frontierAtStart);
      }
      step.accept(writer);
    } finally {
      done.set(true);
    }
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TaskFailures.cancelled(e);
    }
  }

  @Override
  public void close() {
    Warehouse open = warehouse;
    warehouse = null;
    writer = null;
    IOUtils.closeQuietly(open);
  }
}
