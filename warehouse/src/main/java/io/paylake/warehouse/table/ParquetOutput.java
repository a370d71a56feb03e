package io.paylake.warehouse.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.hadoop.codec.ZstandardCodec;

/** One data file being written, by Iceberg's Parquet writer and under the table's properties. */
public final class ParquetOutput<T> {
  /** What applies where the table's properties are silent. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL, "1",
          // Small enough that a reader of one hour of a day's sorted file skips nearly all the
          // rest.
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(4 << 20),
          TableProperties.PARQUET_DICT_SIZE_BYTES, Integer.toString(128 << 10));

  private static final int ROWS_BETWEEN_SIZE_CHECKS = 1_000;

  private final Destination destination;
  private final FileAppender<T> file;
  private long rows;
  private long bytes;

  public ParquetOutput(FileShape<T> shape, Table table, String location) throws IOException {
    this.destination = new Destination(table.io().newOutputFile(location), new ArrayList<>());
    this.file =
        Parquet.write(destination)
            .schema(shape.schema)
            .named("table")
            .setAll(DEFAULTS)
            .setAll(shape.dictionaryProperties())
            .setAll(table.properties())
            .metricsConfig(MetricsConfig.forTable(table))
            .createWriterFunc(type -> new LayoutWriter<>(shape.layout, type.getColumns()))
            .build();
  }

  public void write(T row) {
    file.add(row);
    if (++rows % ROWS_BETWEEN_SIZE_CHECKS == 0) {
      bytes = file.length();
    }
  }

  /** Returns about the size that the file would have if it ended now. */
  public long bytes() {
    return bytes;
  }

  /** Ends the file and describes it to the builder. */
  public void finish(DataFiles.Builder description) throws IOException {
    file.close();
    description
        .withPath(destination.location())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.length())
        .withMetrics(file.metrics())
        .withSplitOffsets(file.splitOffsets());
  }

  /** Lets go of a file that will not be finished, and returns its location for deletion. */
  public String abandon() {
    IOUtils.closeQuietly(destination.streams());
    return destination.location();
  }

  /** Keeps hold of the stream, which Iceberg's writer leaves open once a write has failed. */
  private record Destination(OutputFile file, List<Closeable> streams) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      PositionOutputStream stream = file.create();
      streams.add(stream);
      return stream;
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      throw new UnsupportedOperationException("A data file is never overwritten.");
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return file.toInputFile();
    }
  }

  /** Hands a row's values to Parquet's column writers, with no generic record in between. */
  private static final class LayoutWriter<T> implements ParquetValueWriter<T> {
    private final Layout<T> layout;
    private final RowOutput out;

    LayoutWriter(Layout<T> layout, List<ColumnDescriptor> leaves) {
      this.layout = layout;
      this.out = new RowOutput(leaves);
    }

    @Override
    public void setColumnStore(ColumnWriteStore rowGroup) {
      out.startRowGroup(rowGroup);
    }

    @Override
    public void write(int repetitionLevel, T row) {
      out.startRow();
      layout.write(row, out);
    }

    @Override
    public List<TripleWriter<?>> columns() {
      return List.of();
    }
  }
}
