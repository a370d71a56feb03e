package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.text.ProgressLine;
import io.paylake.ingest.element.Shards;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.FlinkSettings;
import io.paylake.join.Launch;
import io.paylake.join.start.OtherStreams;
import io.paylake.join.start.RunOptions;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.StreamHold;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.StreamWriter;
import io.paylake.warehouse.stream.Submission;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** One run of the streaming job, from its checks to its final commit. */
public final class StreamRun implements AutoCloseable {
  private static final long POLL_MILLIS = 100;

  private final long startedAt = System.currentTimeMillis();
  private final Config config;
  private final RunOptions options;
  private final PrintWriter err;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final RestartNotices notices;
  private final Running running;

  private record Running(Launch launch, WatchedJob job, Warehouse warehouse) {}

  /** Checks that the job may start, and submits it: to a cluster, if an address is given. */
  public static StreamRun start(
      Config config, RunOptions options, @Nullable String address, PrintWriter err)
      throws Exception {
    ClusterRun.loadFileSystems(config);
    return new StreamRun(config, options, address, err);
  }

  private StreamRun(Config config, RunOptions options, @Nullable String address, PrintWriter err)
      throws Exception {
    this.config = config;
    this.options = options;
    this.err = err;
    this.notices = new RestartNotices();
    try {
      running = address == null ? submitEmbedded() : submitTo(address);
    } catch (Exception e) {
      IOUtils.closeQuietly(this);
      throw e;
    }
  }

  private Running submitEmbedded() throws Exception {
    Configuration flink = FlinkSettings.check(config, EmbeddedFlink.defaults());
    Warehouse found = keep(Warehouse.openOrCreate(config));
    StreamHold.requireReleased(found);
    StreamLock lock = keep(StreamLock.acquire(config, found));
    OtherStreams.awaitEnd(found, lock.lockId(), err::println);

    Warehouse warehouse = found.isSetUp() ? found : keep(Warehouse.openForWriting(config));
    EmbeddedFlink embedded = keep(new EmbeddedFlink(flink, lock.lockId()));
    String web = embedded.cluster().address();
    String secretAddress = embedded.cluster().secretAddress();
    var addressFile = WebAddressFile.of(config, StreamStatus.idOf(warehouse));
    keep(addressFile.write(secretAddress));
    var submission = Submission.of(lock.lockId(), web, config.checkpoints().intervalMillis());
    Launch launch = Launch.prepare(config, warehouse, flink, options, submission);
    WatchedJob job = EmbeddedJob.submit(embedded.cluster(), launch);
    if (options.mode() == RunMode.LIVE) {
      // Others may read a log or a journal.
      err.printf(
          "Streaming into %s. Flink's web UI: %s%n",
          warehouse.describe(),
          ProgressLine.isOnTerminal() ? secretAddress : "at the address in " + addressFile.path());
    }
    return new Running(launch, job, warehouse);
  }

  private Running submitTo(String address) throws Exception {
    RemoteCluster cluster = keep(RemoteCluster.at(address, config));
    var started = new ClusterStream(config, options, err::println).submit(cluster);
    return new Running(started.launch(), cluster.job(started), keep(Warehouse.open(config)));
  }

  private <T extends AutoCloseable> T keep(T resource) {
    resources.push(resource);
    return resource;
  }

  /**
   * Waits until a bounded run has read everything, or a stop is wanted, and makes the last commit.
   */
  public RunSummary await(BooleanSupplier stopWanted) throws Exception {
    WatchedJob job = running.job();
    boolean complete = false;
    CompletableFuture<String> savepoint = null;
    try (var progress = new ProgressLine(err)) {
      // Flink may never complete a savepoint whose job has ended, so only the job is waited for.
      while (!job.result().isDone()) {
        job.requireTriesLeft();
        WatchedJob.Look look = job.look();
        boolean stopping = stopWanted.getAsBoolean();
        if (savepoint == null) {
          complete = look.shardsFinished() == Shards.COUNT;
          if ((complete || stopping) && look.running()) {
            savepoint = job.stopWithSavepoint();
          }
        } else if (savepoint.isCompletedExceptionally()) {
          tellFailure(savepoint, job);
          savepoint = null;
        }
        if (stopping && look.state() == JobStatus.RESTARTING) {
          throw new PaylakeException(
              "Stopped while restarting, with no final commit. \"paylake run\" resumes from the last checkpoint.");
        }
        progress.update("%,d rows read".formatted(look.rowsRead()));
        job.awaitEnd(options.mode() == RunMode.LIVE ? 2 * POLL_MILLIS : POLL_MILLIS);
      }
    }
    try {
      job.requireFinished();
    } catch (Exception e) {
      FailedStop.complete(e, config);
    }
    Launch launch = running.launch();
    StreamWriter.release(running.warehouse(), launch.submission().token());
    return RunSummary.of(
        config, running.warehouse(), launch.before(), startedAt, options.mode(), complete);
  }

  /** Returns the rows that the sources have read so far, committed or not. */
  public long rowsRead() throws Exception {
    return running.job().look().rowsRead();
  }

  private void tellFailure(CompletableFuture<String> savepoint, WatchedJob job)
      throws InterruptedException {
    try {
      savepoint.get();
    } catch (ExecutionException e) {
      if (!job.awaitEnd(10 * POLL_MILLIS)) {
        notices.failed("The final savepoint failed", ExceptionUtils.getRootCauseMessage(e));
      }
    }
  }

  /** Ends an embedded job if it still runs, as a crash would: without a commit. */
  @Override
  public void close() throws IOException {
    notices.close();
    try {
      IOUtils.closeAll(resources);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
