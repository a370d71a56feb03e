package io.paylake.cli.stream;

import io.paylake.cli.console.ProgressLine;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.ingest.delivery.Shards;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.FlinkSettings;
import io.paylake.join.StreamJob;
import io.paylake.join.commit.TableHandles;
import io.paylake.join.interval.IntervalJoin;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.Warehouse;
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
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of the streaming job, from its checks to its final commit. */
public final class StreamRun implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StreamRun.class);
  private static final long POLL_MILLIS = 100;

  private final long startedAt = System.currentTimeMillis();
  private final Config config;
  private final RunOptions options;
  private final PrintWriter err;
  private final Deque<AutoCloseable> resources;
  private final Warehouse warehouse;
  private final StreamStatus before;
  private final StartPoint start;
  private final MiniCluster cluster;
  private final Submission submission;
  private final JobID job;
  private final CompletableFuture<JobResult> result;

  /** Checks that the job may start, and submits it. */
  public static StreamRun start(Config config, RunOptions options, PrintWriter err)
      throws Exception {
    var resources = new ArrayDeque<AutoCloseable>();
    try {
      return new StreamRun(config, options, err, resources);
    } catch (Exception e) {
      IOUtils.closeAllQuietly(resources);
      throw e;
    }
  }

  private StreamRun(
      Config config, RunOptions options, PrintWriter err, Deque<AutoCloseable> resources)
      throws Exception {
    this.config = config;
    this.options = options;
    this.err = err;
    this.resources = resources;
    Configuration flink = FlinkSettings.check(config, EmbeddedFlink.defaults());
    warehouse = keep(resources, Warehouse.openForWriting(config));
    StreamLock lock = keep(resources, StreamLock.acquire(config, warehouse));
    EmbeddedFlink embedded = keep(resources, new EmbeddedFlink(flink, lock.place()));
    before = lock.awaitOthers(warehouse, err);
    var request = new StartPoint.Request(options.mode(), options.recover(), options.from());
    start = StartPoint.choose(config, warehouse, before, request);

    var env = new StreamExecutionEnvironment(FlinkSettings.forJob(config, flink, start));
    cluster = embedded.cluster();
    String web = cluster.getRestAddress().get().toString();
    submission = Submission.of(lock.place(), web, config.checkpoints().intervalMillis());
    new StreamJob(config, options.mode(), options.acceptGap(), start, TableHandles.of(warehouse))
        .addTo(env, submission);
    keep(resources, new RestartNotices());
    job = cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    result = cluster.requestJobResult(job);
    if (options.mode() == RunMode.LIVE) {
      err.printf("Streaming into %s. Flink's web UI: %s%n", warehouse.describe(), web);
    }
  }

  private static <T extends AutoCloseable> T keep(Deque<AutoCloseable> all, T resource) {
    all.push(resource);
    return resource;
  }

  /**
   * Waits until a bounded run has read everything, or a stop is wanted, and makes the last commit.
   */
  public RunSummary await(BooleanSupplier stopWanted) throws Exception {
    boolean complete = false;
    try (var progress = new ProgressLine(err)) {
      while (!result.isDone()) {
        ArchivedExecutionGraph graph = cluster.getArchivedExecutionGraph(job).get();
        complete = accumulated(graph, IntervalJoin.SHARDS_FINISHED) == Shards.COUNT;
        boolean stopping = stopWanted.getAsBoolean();
        if ((complete || stopping) && isRunning(graph) && stopWithSavepoint()) {
          break;
        }
        if (stopping && graph.getState() == JobStatus.RESTARTING) {
          throw new PaylakeException(
              "Stopped while restarting, with no final commit. The next run loses nothing.");
        }
        progress.update("%,d rows read".formatted(accumulated(graph, StreamJob.ROWS_READ)));
        Thread.sleep(options.mode() == RunMode.LIVE ? 2 * POLL_MILLIS : POLL_MILLIS);
      }
    }
    result.get().toJobExecutionResult(getClass().getClassLoader());
    StreamWriter.release(warehouse, submission);
    return RunSummary.of(config, warehouse, before, startedAt, options.mode(), complete);
  }

  private static long accumulated(ArchivedExecutionGraph graph, String name) {
    for (var accumulator : graph.getAccumulatorResultsStringified()) {
      if (accumulator.getName().equals(name)) {
        return Long.parseLong(accumulator.getValue());
      }
    }
    return 0;
  }

  private static boolean isRunning(ArchivedExecutionGraph graph) {
    for (var subtask : graph.getAllExecutionVertices()) {
      if (subtask.getExecutionState() != ExecutionState.RUNNING) {
        return false;
      }
    }
    return graph.getState() == JobStatus.RUNNING;
  }

  private boolean stopWithSavepoint() throws InterruptedException {
    try {
      cluster.stopWithSavepoint(job, start.folder(), false, SavepointFormatType.NATIVE).get();
      return true;
    } catch (ExecutionException e) {
      if (!result.isDone()) {
        LOG.warn("The final savepoint failed ({}).", ExceptionUtils.getRootCauseMessage(e), e);
        Thread.sleep(10 * POLL_MILLIS);
      }
      return false;
    }
  }

  /** Ends the job if it still runs, as a crash would: without a commit. */
  @Override
  public void close() throws IOException {
    try {
      IOUtils.closeAll(resources);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
