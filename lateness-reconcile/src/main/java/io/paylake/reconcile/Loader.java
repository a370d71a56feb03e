package io.paylake.reconcile;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.formats.FileDecoder;
import io.paylake.ingest.Reading;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.KnownFiles;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.mapping.OtherMapping;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Queues files as late records. Nothing is committed until every file has been read. */
final class Loader {
  private final Config config;
  private final Warehouse warehouse;
  private final BatchLock lock;
  private final long now;
  private final FilesToLoad toLoad;
  private final LoadChecks checks;
  private final SortedMap<Input, RuntimeException> failures = new ConcurrentSkipListMap<>();
  private @Nullable Set<RejectedRow> knownRejects;

  /** Enough of a reject to know it when its file is read again. */
  private record RejectedRow(Input input, @Nullable SourcePosition position, int rawHash) {
    static RejectedRow of(Reject reject) {
      return new RejectedRow(reject.input(), reject.position(), Objects.hashCode(reject.raw()));
    }
  }

  Loader(Config config, Warehouse warehouse, BatchLock lock, FilesToLoad toLoad) {
    this.toLoad = toLoad;
    this.checks = new LoadChecks(config, toLoad.files().keySet());
    this.config = config;
    this.warehouse = warehouse;
    this.lock = lock;
    this.now = System.currentTimeMillis();
  }

  /** Returns what became of each input's rows. The queued ones count as late. */
  Map<Input, Counts> queue(Consumer<String> warnings) {
    requireSameMapping();
    Map<Path, FileState> states = FilesToLoad.states(toLoad.contents(), new KnownFiles(config));
    try (var queue = new LateRecordQueue(warehouse, Origin.LOAD, now);
        RowWriter<RejectRow> rejects = warehouse.rejects().newWriter()) {
      Stream.of(Input.values()).parallel().forEach(input -> read(input, states, queue, rejects));
      if (!failures.isEmpty()) {
        throw failures.get(failures.firstKey());
      }
      checks.requireSound(warehouse);
      checks.warnings().forEach(warnings);
      queue.rejectStrays(reject -> keep(reject, rejects), warnings);
      recordMappings(queue.times());
      List<DataFile> files = rejects.complete();
      if (!files.isEmpty()) {
        Rollback.queueing(lock.newCommit(warehouse.rejects())).append(files);
      }
      queue.commit(lock);
      return queue.counts();
    }
  }

  /**
   * Under another mapping the same rows would become other records, and be doubled or rejected in
   * place of being replaced.
   */
  private void requireSameMapping() {
    Set<String> loaded =
        toLoad.files().keySet().stream().map(BlockConfig::id).collect(Collectors.toSet());
    List<OtherMapping> others =
        OtherMapping.in(warehouse).stream()
            .filter(other -> loaded.contains(other.block().id()))
            .toList();
    if (!others.isEmpty()) {
      throw new ConfigException(
          ("%s maps the rows differently from those already stored: %s. Loading the same rows again would not replace them."
                  + " \"paylake restate\" does. If the stored rows are right as they are, run \"paylake restate --accept\", and load again.")
              .formatted(config.file(), OtherMapping.describe(others)));
    }
  }

  private void recordMappings(LongSummaryStatistics times) {
    if (times.getCount() > 0) {
      MappingHistory history = MappingHistory.of(warehouse);
      GuardedCommit commit = lock.newCommit(warehouse.corrections());
      checks
          .usableBlocks()
          .forEach(
              block ->
                  history.loaded(
                      block,
                      Times.hourOf(times.getMin()),
                      Times.hourOf(times.getMax()) + Times.HOUR,
                      commit));
      commit.commit();
    }
  }

  /** A failure is thrown only when neither input is writing any more, that of the orders first. */
  private void read(
      Input input,
      Map<Path, FileState> states,
      LateRecordQueue queue,
      RowWriter<RejectRow> rejects) {
    try {
      toLoad
          .files()
          .forEach(
              (block, files) -> {
                for (Path file : block.input() == input ? files : List.<Path>of()) {
                  read(block, file, requireNonNull(states.get(file)), queue, rejects);
                }
              });
    } catch (RuntimeException e) {
      failures.put(input, e);
    }
  }

  private void read(
      BlockConfig block,
      Path file,
      FileState state,
      LateRecordQueue queue,
      RowWriter<RejectRow> rejects) {
    Counts rows = Counts.ZERO;
    try (FileDecoder decoder = FileDecoder.open(config, block, file, state)) {
      for (Reading row = decoder.next();
          row != null && !failures.containsKey(Input.ORDERS);
          row = decoder.next()) {
        rows = rows.plus(queue.add(block.input(), row, reject -> keep(block, reject, rejects)));
        Fact fact = row.fact();
        if (fact != null) {
          checks.onFact(block, fact);
        }
      }
    }
    checks.onFileRead(block, file, rows);
  }

  private synchronized void keep(BlockConfig block, Reject reject, RowWriter<RejectRow> rejects) {
    checks.onReject(block, reject);
    keep(reject, rejects);
  }

  private void keep(Reject reject, RowWriter<RejectRow> rejects) {
    if (knownRejects == null) {
      knownRejects = rejectsFromFiles();
    }
    if (!knownRejects.contains(RejectedRow.of(reject))) {
      rejects.write(new RejectRow(reject, now, lock.run().toString(), null));
    }
  }

  private Set<RejectedRow> rejectsFromFiles() {
    Set<RejectedRow> known = new HashSet<>();
    var table = warehouse.rejects().refresh();
    var selection = Selection.ALL.only("stream", "raw", "source_partition", "source_offset");
    var fromFiles =
        Expressions.and(Expressions.notNull("source_offset"), Expressions.isNull("source_time"));
    table.scan(fromFiles, selection, row -> known.add(RejectedRow.of(row.reject())));
    return known;
  }
}
