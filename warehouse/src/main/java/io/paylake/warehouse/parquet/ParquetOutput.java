package io.paylake.warehouse.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** One Parquet file being written. It holds at most one row group in memory. */
public final class ParquetOutput<T> implements Closeable {
  /** Small enough that a reader of one hour of a day's sorted file skips nearly all the rest. */
  private static final int GROUP_ROWS = 128 * 1024;

  private static final long GROUP_BYTES = 16L << 20;
  private static final int PAGE_ROWS = 16 * 1024;

  /** The most bytes that the pages of all columns gather before they are compressed. */
  private static final int PAGES_BYTES = 4 << 20;

  private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;
  private static final ParquetProperties PROPERTIES = ParquetProperties.builder().build();

  private final FileShape<T> shape;
  private final String location;
  private final PositionOutputStream stream;
  private final ParquetFileWriter file;
  private final CompressionCodecFactory codecs = FileShape.codecs();
  private @Nullable RowGroup group;
  private long flushedBytes;

  public ParquetOutput(FileShape<T> shape, OutputFile target) throws IOException {
    this.shape = shape;
    this.location = target.location();
    this.stream = target.create();
    this.file =
        new ParquetFileWriter(
            new ParquetStreams.Target(stream),
            shape.type,
            ParquetFileWriter.Mode.CREATE,
            GROUP_BYTES,
            0,
            null,
            PROPERTIES);
    file.start();
  }

  public void write(T row) throws IOException {
    if (group == null) {
      group = new RowGroup();
    }
    group.write(row);
    if (group.rows >= GROUP_ROWS || group.bytes >= GROUP_BYTES) {
      flush();
    }
  }

  public String location() {
    return location;
  }

  /** Returns the size of the finished row groups. */
  public long flushedBytes() {
    return flushedBytes;
  }

  /** Ends the file and describes it to the builder. */
  public void finish(DataFiles.Builder description, MetricsConfig metrics) throws IOException {
    flush();
    file.end(Map.of("iceberg.schema", SchemaParser.toJson(shape.schema)));
    description
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(stream.getPos())
        .withMetrics(ParquetUtil.footerMetrics(file.getFooter(), Stream.empty(), metrics))
        .withSplitOffsets(ParquetUtil.getSplitOffsets(file.getFooter()));
    codecs.release();
  }

  /** Lets go of a file that will not be finished. */
  @Override
  public void close() throws IOException {
    codecs.release();
    stream.close();
  }

  private void flush() throws IOException {
    if (group != null) {
      file.startBlock(group.rows);
      group.end();
      group.pages.flushToFileWriter(file);
      file.endBlock();
      group.pages.close();
      group = null;
      flushedBytes = file.getPos();
    }
  }

  private final class RowGroup {
    final ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            codecs.getCompressor(CompressionCodecName.ZSTD),
            shape.type,
            PROPERTIES.getAllocator(),
            PROPERTIES.getColumnIndexTruncateLength());
    final ColumnBuffer[] columns =
        shape.leaves.stream()
            .map(leaf -> new ColumnBuffer(leaf, pages.getPageWriter(leaf), shape.isDistinct(leaf)))
            .toArray(ColumnBuffer[]::new);
    final RowOutput out = new RowOutput(columns);
    int rows;
    int pageRows;
    long bytes;

    void write(T row) throws IOException {
      out.startRow();
      shape.layout.write(row, out);
      rows++;
      if (++pageRows % ROWS_BETWEEN_SIZE_CHECKS == 0
          && (pageRows >= PAGE_ROWS || pageBytes() >= PAGES_BYTES)) {
        endPages();
      }
    }

    void end() throws IOException {
      if (pageRows > 0) {
        endPages();
      }
      for (ColumnBuffer column : columns) {
        column.endColumn();
      }
    }

    private void endPages() throws IOException {
      bytes += pageBytes();
      for (ColumnBuffer column : columns) {
        column.endPage(pageRows);
      }
      pageRows = 0;
    }

    private long pageBytes() {
      long sum = 0;
      for (ColumnBuffer column : columns) {
        sum += column.pageBytes();
      }
      return sum;
    }
  }
}
