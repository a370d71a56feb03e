package io.paylake.ingest.source;

import io.paylake.common.FileState;
import io.paylake.common.PaylakeException;
import io.paylake.flink.TaskFailures;
import io.paylake.formats.FileDecoder;
import io.paylake.formats.file.InputStorage;
import io.paylake.ingest.Reading;
import io.paylake.ingest.time.RunMode;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.IteratorResultIterator;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes files for Flink's file reader. A position in a file is the number of readings taken.
 *
 * @param unread takes the id of each split that is given up before its end
 */
record FileBulkFormat(ReadPlan plan, Consumer<String> unread)
    implements BulkFormat<Reading, FileSourceSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(FileBulkFormat.class);
  private static final int ROWS_IN_BATCH = 8_192;
  private static final long REJECTED_BYTES_IN_BATCH = 1 << 20;

  @Override
  public Reader<Reading> createReader(Configuration unused, FileSourceSplit split)
      throws IOException {
    Path file = FileSplits.fileOf(split.splitId());
    if (plan.mode() == RunMode.LIVE && !InputStorage.exists(file)) {
      LOG.warn("{} was removed before it was read.", file);
      unread.accept(split.splitId());
      return new Rows(null);
    }
    FileState state = FileSplits.stateOf(split.splitId());
    return new Rows(fatally(() -> FileDecoder.open(plan.config(), plan.block(), file, state)));
  }

  @Override
  public Reader<Reading> restoreReader(Configuration unused, FileSourceSplit split)
      throws IOException {
    if (!FileSplits.isCurrent(split)) {
      Path file = FileSplits.fileOf(split.splitId());
      LOG.warn("{} changed while half read. If it is still there, it is read again.", file);
      unread.accept(split.splitId());
      return new Rows(null);
    }
    Rows rows = (Rows) createReader(unused, split);
    long taken = split.getReaderPosition().orElseThrow().getRecordsAfterOffset();
    while (rows.taken < taken && rows.next() != null) {
      LOG.trace("Skipped a row that was read before the checkpoint.");
    }
    return rows;
  }

  @Override
  public boolean isSplittable() {
    return false;
  }

  @Override
  public TypeInformation<Reading> getProducedType() {
    throw new UnsupportedOperationException("Readings never leave their reader.");
  }

  /**
   * A fault of a whole file is the same after every restart, so it ends the job. An outage is none.
   */
  private static <T extends @Nullable Object> T fatally(SupplierWithException<T, IOException> step)
      throws IOException {
    try {
      return step.get();
    } catch (PaylakeException e) {
      throw ExceptionUtils.indexOfType(e, InputStorage.Unreachable.class) >= 0
          ? e
          : TaskFailures.fatal(e);
    }
  }

  private static final class Rows implements Reader<Reading> {
    private final @Nullable FileDecoder decoder;
    private long taken;

    Rows(@Nullable FileDecoder decoder) {
      this.decoder = decoder;
    }

    @Nullable Reading next() throws IOException {
      Reading reading = decoder == null ? null : fatally(decoder::next);
      taken += reading == null ? 0 : 1;
      return reading;
    }

    @Override
    public @Nullable RecordIterator<Reading> readBatch() throws IOException {
      long before = taken;
      List<Reading> batch = new ArrayList<>();
      Reading reading;
      long bytes = 0;
      while (batch.size() < ROWS_IN_BATCH
          && bytes < REJECTED_BYTES_IN_BATCH
          && (reading = next()) != null) {
        batch.add(reading);
        bytes += reading instanceof Reading.Rejected rejected ? rejected.reject().bytes() : 0;
      }
      return batch.isEmpty()
          ? null
          : new IteratorResultIterator<>(batch.iterator(), CheckpointedPosition.NO_OFFSET, before);
    }

    @Override
    public void close() throws IOException {
      if (decoder != null) {
        decoder.close();
      }
    }
  }
}
