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
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** One Parquet file being written. It holds at most one row group in memory. */
public final class ParquetOutput<T> implements Closeable {
  /** Small enough that a reader of one hour of a day's sorted file skips nearly all the rest. */
  private static final int GROUP_ROWS = 128 * 1024;

  private static final long GROUP_BYTES = 16L << 20;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 64;

  private final FileShape<T> shape;
  private final String location;
  private final PositionOutputStream stream;
  private final ParquetFileWriter file;
  private final CodecFactory codecs = FileShape.codecs();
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
            shape.properties);
    file.start();
  }

  public void write(T row) throws IOException {
    if (group == null) {
      group = new RowGroup();
    }
    group.out.startRow();
    shape.layout.write(row, group.out);
    group.columns.endRecord();
    if (++group.rows % ROWS_BETWEEN_SIZE_CHECKS == 0
        && (group.rows >= GROUP_ROWS || group.columns.getBufferedSize() >= GROUP_BYTES)) {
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
      group.columns.flush();
      group.pages.flushToFileWriter(file);
      file.endBlock();
      group.columns.close();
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
            shape.properties.getAllocator(),
            shape.properties.getColumnIndexTruncateLength());
    final ColumnWriteStore columns = shape.properties.newColumnWriteStore(shape.type, pages);
    final RowOutput out = new RowOutput(shape.leaves, columns);
    int rows;
  }
}
