package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.config.Config;
import io.paylake.formats.FileDecoder;
import io.paylake.ingest.Reading;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Queues files as late records. Nothing is committed until every file has been read. */
final class Loader {
  private final Config config;
  private final Warehouse warehouse;
  private final BatchLock lock;
  private final long now;
  private final Map<Input, Reject> firstRejects = new EnumMap<>(Input.class);
  private final SortedMap<Input, RuntimeException> failures = new ConcurrentSkipListMap<>();
  private @Nullable Set<RejectedRow> knownRejects;

  /** Enough of a reject to know it when its file is read again. */
  private record RejectedRow(Input input, @Nullable SourcePosition position, int rawHash) {
    static RejectedRow of(Reject reject) {
      return new RejectedRow(reject.input(), reject.position(), Objects.hashCode(reject.raw()));
    }
  }

  Loader(Config config, Warehouse warehouse, BatchLock lock, long now) {
    this.config = config;
    this.warehouse = warehouse;
    this.lock = lock;
    this.now = now;
  }

  /** Returns what became of each input's rows. The queued ones count as late. */
  Map<Input, Counts> queue(FilesToLoad toLoad) {
    var mappings = new LoadMappings(config, warehouse);
    if (!toLoad.newMapping()) {
      mappings.requireUnchanged(toLoad.files().keySet());
    }
    try (var queue = new LateRecordQueue(warehouse, Origin.LOAD, now);
        RowWriter<RejectRow> rejects = warehouse.rejects().newWriter()) {
      toLoad.files().entrySet().parallelStream()
          .forEach(files -> read(files.getKey(), files.getValue(), queue, rejects));
      if (!failures.isEmpty()) {
        throw failures.get(failures.firstKey());
      }
      Map<Input, Counts> counts = queue.counts();
      requireUsable(counts);
      mappings.record(
          counts.entrySet().stream()
              .filter(entry -> entry.getValue().usable() > 0)
              .map(Map.Entry::getKey)
              .toList(),
          lock);
      List<DataFile> files = rejects.complete();
      if (!files.isEmpty()) {
        Rollback.queueing(lock.newCommit(warehouse.rejects())).append(files);
      }
      queue.commit(lock);
      return counts;
    }
  }

  /** A failure is thrown only when neither input is writing any more, that of the orders first. */
  private void read(
      Input input, List<Path> files, LateRecordQueue queue, RowWriter<RejectRow> rejects) {
    for (int index = 0; index < files.size() && !failures.containsKey(input); index++) {
      try (FileDecoder decoder = FileDecoder.open(config, input, files.get(index))) {
        for (Reading row = decoder.next();
            row != null && !failures.containsKey(Input.ORDERS);
            row = decoder.next()) {
          queue.add(input, row, reject -> keep(reject, rejects));
        }
      } catch (RuntimeException e) {
        failures.put(input, e);
      }
    }
  }

  private synchronized void keep(Reject reject, RowWriter<RejectRow> rejects) {
    firstRejects.putIfAbsent(reject.input(), reject);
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

  /**
   * Loading orders whose payments were all rejected or filtered would record a pay rate of zero.
   */
  private void requireUsable(Map<Input, Counts> counts) {
    firstRejects.forEach(
        (input, first) -> {
          Counts ofInput = counts.getOrDefault(input, Counts.ZERO);
          if (ofInput.usable() == 0) {
            throw new PaylakeException(
                "Nothing was loaded, because none of the %,d rows of %s can be used. The first: %s"
                    .formatted(ofInput.read(), input.label(), first.detail()));
          }
        });
    Counts all = counts.values().stream().reduce(Counts.ZERO, Counts::plus);
    if (all.read() == 0) {
      throw new PaylakeException("Nothing was loaded, because the files hold no rows.");
    }
    counts.forEach(
        (input, ofInput) -> {
          // In an export that holds both times, no payment time is just an order left unpaid.
          boolean nobodyPaid =
              config.mayLackTime(input)
                  && config.input(input).mapping().where().isEmpty()
                  && all.usable() > 0;
          if (ofInput.read() > 0 && ofInput.usable() == 0 && !nobodyPaid) {
            throw new PaylakeException(
                "Nothing was loaded, because all %,d rows of %s were filtered. Compare %2$s.where with the data."
                    .formatted(ofInput.read(), input.label()));
          }
        });
  }
}
