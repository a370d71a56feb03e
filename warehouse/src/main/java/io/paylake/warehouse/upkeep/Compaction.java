package io.paylake.warehouse.upkeep;

import static java.util.stream.Collectors.groupingBy;

import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.table.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.mutable.MutableLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;

/** Merges each partition's small files into ones of the target size, sorted by time. */
record Compaction<T>(TypedTable<T> table, BatchLock lock) {
  /** A file of this share of the target size reads about as fast, and is not worth rewriting. */
  private static final int SMALL_FILE_DIVISOR = 8;

  private static final int MOST_BUFFERED_ROWS = 500_000;
  private static final long MOST_BUFFERED_BYTES = 32 << 20;
  private static final int MOST_SMALL_MANIFESTS = 16;
  private static final long SMALL_MANIFEST_BYTES = 1 << 20;

  static GuardedCommit commitOf(TypedTable<?> table, BatchLock lock) {
    return lock.newCommit(table).describe("paylake.upkeep", "true");
  }

  Upkeep.Result run(List<DataFile> files) {
    Map<Long, List<DataFile>> partitions =
        files.stream()
            .filter(file -> file.fileSizeInBytes() < table.targetFileBytes() / SMALL_FILE_DIVISOR)
            .sorted(Comparator.comparingLong(table::firstTime))
            .collect(groupingBy(this::partitionOf));
    List<DataFile> removed = new ArrayList<>();
    List<DataFile> added = new ArrayList<>();
    for (List<DataFile> small : partitions.values()) {
      if (small.size() > 1) {
        removed.addAll(small);
        added.addAll(merge(small));
      }
    }
    if (!removed.isEmpty()) {
      long start = table.iceberg().currentSnapshot().snapshotId();
      commitOf(table, lock)
          .commit(
              iceberg -> {
                RewriteFiles rewrite = iceberg.newRewrite().validateFromSnapshot(start);
                removed.forEach(rewrite::deleteFile);
                added.forEach(rewrite::addFile);
                return rewrite;
              });
    }
    mergeManifests();
    return new Upkeep.Result(removed.size(), added.size(), 0, 0, 0);
  }

  private long partitionOf(DataFile file) {
    return table.partitionMillis() == 0 ? 0 : table.partitionOf(table.firstTime(file));
  }

  /**
   * Merges files that are ordered by their first time. A row is written once no later file can
   * precede it, so memory follows the overlap between files; past its bound, the order gives way.
   */
  private List<DataFile> merge(List<DataFile> files) {
    List<T> buffer = new ArrayList<>();
    var bulkBytes = new MutableLong();
    try (RowWriter<T> writer = table.newWriter()) {
      for (int index = 0; index < files.size(); index++) {
        table.read(
            files.get(index),
            Selection.ALL,
            row -> {
              buffer.add(row);
              if (bulkBytes.addAndGet(table.layout().bulkBytes(row)) > MOST_BUFFERED_BYTES) {
                writeUpTo(Long.MAX_VALUE, buffer, writer);
                bulkBytes.setValue(0);
              }
            });
        boolean last = index + 1 == files.size();
        if (last || buffer.size() > MOST_BUFFERED_ROWS / 8) {
          writeUpTo(last ? Long.MAX_VALUE : table.firstTime(files.get(index + 1)), buffer, writer);
        }
      }
      return writer.complete();
    }
  }

  private void writeUpTo(long time, List<T> buffer, RowWriter<T> writer) {
    buffer.sort(Comparator.comparingLong(table.layout()::time));
    int count = Math.max(0, buffer.size() - MOST_BUFFERED_ROWS);
    while (count < buffer.size() && table.layout().time(buffer.get(count)) <= time) {
      count++;
    }
    List<T> ready = buffer.subList(0, count);
    ready.forEach(writer::write);
    ready.clear();
  }

  private void mergeManifests() {
    Snapshot snapshot = table.iceberg().currentSnapshot();
    if (snapshot == null) {
      return;
    }
    long small =
        snapshot.dataManifests(table.iceberg().io()).stream()
            .filter(manifest -> manifest.length() < SMALL_MANIFEST_BYTES)
            .count();
    if (small > MOST_SMALL_MANIFESTS) {
      commitOf(table, lock)
          .commit(
              iceberg ->
                  iceberg
                      .rewriteManifests()
                      .rewriteIf(manifest -> manifest.length() < SMALL_MANIFEST_BYTES)
                      .clusterBy(file -> 0));
    }
  }
}
