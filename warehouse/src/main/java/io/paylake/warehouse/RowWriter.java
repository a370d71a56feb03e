package io.paylake.warehouse;

import io.paylake.warehouse.table.FileShape;
import io.paylake.warehouse.table.ParquetOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Writes one table's rows to files, keeping their order within a partition. It commits nothing.
 *
 * <p>A partition's first rows wait in memory and only a busy one gets an open file, so rows that
 * are scattered over years still make one file a partition, in bounded memory.
 */
public final class RowWriter<T> implements AutoCloseable {
  private static final int ROWS_TO_OPEN_FILE = 1024;
  private static final int MOST_WAITING_ROWS = 256 * 1024;
  private static final int MOST_OPEN_FILES = 4;

  /**
   * Parquet looks at its buffers only every hundred rows or more, which large rows would outgrow.
   */
  private static final long MOST_BULK_BYTES = 32 << 20;

  private final TypedTable<T> table;
  private final FileShape<T> shape;
  private final long partitionMillis;
  private final long targetBytes;
  private final Map<Long, Partition> partitions = new TreeMap<>();
  private final List<Partition> open = new ArrayList<>();
  private final List<DataFile> finished = new ArrayList<>();
  private @Nullable Partition last;
  private int waitingRows;
  private long bulkBytes;

  RowWriter(TypedTable<T> table, FileShape<T> shape) {
    this.table = table;
    this.shape = shape;
    this.partitionMillis = table.partitionMillis();
    this.targetBytes = table.targetFileBytes();
  }

  public void write(T row) {
    long time = table.layout().time(row);
    if (last == null || time < last.start || time >= last.end) {
      long start = partitionMillis == 0 ? Long.MIN_VALUE : table.partitionOf(time);
      last = partitions.computeIfAbsent(start, Partition::new);
    }
    try {
      last.add(row);
      bulkBytes += table.layout().bulkBytes(row);
      if (bulkBytes > MOST_BULK_BYTES) {
        finishAll();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the files and returns those not returned before. The writer can then go on. */
  public List<DataFile> complete() {
    try {
      finishAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    partitions.clear();
    last = null;
    List<DataFile> files = List.copyOf(finished);
    finished.clear();
    return files;
  }

  /** Deletes what {@link #complete()} has not returned. */
  @Override
  public void close() {
    List<String> locations = new ArrayList<>(finished.stream().map(DataFile::location).toList());
    open.forEach(partition -> locations.add(Objects.requireNonNull(partition.file).abandon()));
    open.clear();
    finished.clear();
    locations.forEach(table.iceberg().io()::deleteFile);
  }

  private void finishAll() throws IOException {
    for (Partition partition : partitions.values()) {
      partition.finish();
    }
    bulkBytes = 0;
  }

  private void makeRoom() throws IOException {
    List<Partition> fullestFirst = new ArrayList<>(partitions.values());
    fullestFirst.sort(Comparator.comparingInt(partition -> -partition.waiting.size()));
    for (Partition partition : fullestFirst) {
      if (waitingRows > MOST_WAITING_ROWS / 2) {
        partition.finish();
      }
    }
  }

  private final class Partition {
    final long start;
    final long end;
    List<T> waiting = new ArrayList<>();
    @Nullable ParquetOutput<T> file;

    Partition(long start) {
      this.start = start;
      this.end = partitionMillis == 0 ? Long.MAX_VALUE : start + partitionMillis;
    }

    void add(T row) throws IOException {
      if (file != null) {
        file.write(row);
        if (file.bytes() >= targetBytes) {
          finish();
        }
        return;
      }
      waiting.add(row);
      waitingRows++;
      if (waiting.size() >= ROWS_TO_OPEN_FILE && open.size() < MOST_OPEN_FILES) {
        openFile();
      } else if (waiting.size() >= MOST_WAITING_ROWS / 4) {
        open.get(0).finish();
        openFile();
      } else if (waitingRows > MOST_WAITING_ROWS) {
        makeRoom();
      }
    }

    void openFile() throws IOException {
      Table iceberg = table.iceberg();
      String name = UUID.randomUUID() + ".parquet";
      String location =
          partitionMillis == 0
              ? iceberg.locationProvider().newDataLocation(name)
              : iceberg.locationProvider().newDataLocation(iceberg.spec(), key(), name);
      file = new ParquetOutput<>(shape, iceberg, location);
      open.add(this);
      for (T row : waiting) {
        file.write(row);
      }
      waitingRows -= waiting.size();
      waiting = new ArrayList<>();
    }

    void finish() throws IOException {
      if (!waiting.isEmpty()) {
        openFile();
      }
      if (file != null) {
        DataFiles.Builder description = DataFiles.builder(table.iceberg().spec());
        if (partitionMillis != 0) {
          description.withPartition(key());
        }
        file.finish(description);
        finished.add(description.build());
        file = null;
        open.remove(this);
      }
    }

    PartitionData key() {
      PartitionSpec spec = table.iceberg().spec();
      var key = new PartitionData(spec.partitionType());
      key.set(0, Math.toIntExact(start / partitionMillis));
      return key;
    }
  }
}
