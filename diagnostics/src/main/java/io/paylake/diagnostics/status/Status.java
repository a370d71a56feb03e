package io.paylake.diagnostics.status;

import io.paylake.analytics.query.Database;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.diagnostics.setup.JoinKeyProbe;
import io.paylake.runtime.JobHealth;
import io.paylake.runtime.UnusableSource;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchObstacles;
import io.paylake.warehouse.stream.StreamHeartbeat;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.StreamWriter;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.views.UnmatchedPayments;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything that {@code status} knows. The brokers and Flink add to it only if they answer.
 *
 * @param inputs empty before the stream's first commit
 * @param job null unless a stream holds the heartbeat and its Flink answers
 * @param joinKeyFault why no payment matches, if none does
 * @param silent the partitions whose outage goes on
 * @param obstacles what keeps reconcile from doing all its work
 */
public record Status(
    Config config,
    long now,
    Stream stream,
    List<InputStatus> inputs,
    HourSummary hours,
    @Nullable JobHealth job,
    @Nullable String joinKeyFault,
    List<String> silent,
    List<String> obstacles) {

  /** The stream, by its heartbeat and its last commit. */
  public enum Stream {
    NEVER_RUN,
    RUNNING,
    /** Its process is gone or its heartbeat ran out: it crashed, or cannot commit. */
    SILENT,
    STOPPED,
    /** Stopped by itself, at the end of {@code --once} or {@code --drain}. */
    FINISHED
  }

  /**
   * Asks the Flink at an address, if one is given, in place of the one that the heartbeat names.
   */
  public static Status read(Config config, @Nullable String cluster, long now) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      return read(warehouse, () -> HourSummary.openTables(config), cluster, now);
    }
  }

  static Status read(
      Warehouse warehouse, Supplier<Database> tables, @Nullable String cluster, long now) {
    Config config = warehouse.config();
    StreamStatus stream = StreamStatus.read(warehouse);
    StreamHeartbeat heartbeat = stream.heartbeat();
    String id = StreamStatus.idOf(warehouse);
    String address = cluster != null ? cluster : heartbeat != null ? heartbeat.webAddress() : null;
    String token = heartbeat == null ? null : StreamWriter.lastToken(warehouse);
    var job = aside(() -> address == null ? null : JobHealth.ask(config, address, id, token));
    Map<Input, ProgressRow> earlier = Baseline.read(warehouse, config, stream);
    var inputs =
        stream.latest().values().stream()
            .map(row -> aside(() -> describe(config, row, earlier, now)))
            .toList();
    var blockFault = aside(() -> JoinKeyProbe.amongSeveralBlocks(config));
    HourSummary hours = HourSummary.readAll(tables);
    List<String> obstacles = BatchObstacles.in(warehouse, now);
    List<InputStatus> known = inputs.stream().map(CompletableFuture::join).toList();
    // A warehouse with its own catalog is written on this machine, so a closed port is proof.
    boolean gone =
        heartbeat != null
            && config.warehouse().catalog().values().isEmpty()
            && job.join() == null
            && JobHealth.isRefusedAt(config, heartbeat.webAddress());
    JobHealth health = job.join();
    Stream state =
        gone || (health != null && health.hasFailed())
            ? Stream.SILENT
            : stateOf(stream, known, now);
    return new Status(
        config,
        now,
        state,
        known,
        hours,
        job.join(),
        unmatchedPayments(warehouse, obstacles).or(blockFault::join).orElse(null),
        stream.silent(),
        obstacles);
  }

  private static Optional<String> unmatchedPayments(Warehouse warehouse, List<String> obstacles) {
    try {
      return UnmatchedPayments.in(warehouse);
    } catch (RuntimeException e) {
      // An obstacle already says why a table cannot be read.
      if (obstacles.isEmpty()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static InputStatus describe(
      Config config, ProgressRow latest, Map<Input, ProgressRow> earlier, long now) {
    Input input = latest.progress().input();
    KafkaLag backlog = KafkaLag.ask(config.blocks(input), latest.progress(), now);
    return new InputStatus(latest, earlier.getOrDefault(input, latest), backlog);
  }

  private static Stream stateOf(StreamStatus stream, List<InputStatus> inputs, long now) {
    if (stream.heartbeat() != null) {
      return stream.isRunning(now) ? Stream.RUNNING : Stream.SILENT;
    }
    if (inputs.isEmpty()) {
      return Stream.NEVER_RUN;
    }
    return inputs.stream().allMatch(InputStatus::finished) ? Stream.FINISHED : Stream.STOPPED;
  }

  /** Each question may wait for a time-out, so each gets a thread. */
  private static <T extends @Nullable Object> CompletableFuture<T> aside(Supplier<T> question) {
    return CompletableFuture.supplyAsync(question, task -> new Thread(task).start());
  }

  public long lastCommitAt() {
    return inputs.isEmpty() ? Times.NONE : inputs.get(0).latest().committedAt();
  }

  public long watermark() {
    return inputs.isEmpty() ? Times.NONE : inputs.get(0).progress().joinWatermark();
  }

  /** Returns whether the watermark has stood still for longer than idleness can explain. */
  boolean stalled() {
    return !inputs.isEmpty()
        && inputs.get(0).spanMillis() >= Baseline.spanMillis(config)
        && inputs.get(0).earlier().progress().joinWatermark() == watermark();
  }

  /** Returns the partition with the least watermark among those that event time waits for. */
  @Nullable PartitionStatus holder() {
    return partitions().stream()
        .filter(PartitionStatus::holds)
        .min(Comparator.comparingLong(each -> each.progress().watermark()))
        .orElse(null);
  }

  List<UnusableSource> unusable() {
    return inputs.stream()
        .flatMap(input -> UnusableSource.in(config, input.latest()).stream())
        .toList();
  }

  /** Returns the block that reads a partition. */
  BlockConfig blockOf(PartitionStatus partition) {
    return config.blocks(partition.input().input()).stream()
        .filter(block -> partition.name().startsWith(block.qualify("")))
        .reduce((first, later) -> later)
        .orElseThrow();
  }

  List<PartitionStatus> partitions() {
    return inputs.stream().flatMap(input -> input.partitions().stream()).toList();
  }
}
