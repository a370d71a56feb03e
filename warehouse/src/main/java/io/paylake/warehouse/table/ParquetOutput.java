package io.paylake.warehouse.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.hadoop.codec.ZstandardCodec;

/** One data file being written, by Iceberg's Parquet writer and under the table's properties. */
public final class ParquetOutput<T> implements Closeable {
  /** What applies where the table's properties are silent. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL, "1",
          // Small enough that a reader of one hour of a day's sorted file skips nearly all the
          // rest.
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(4 << 20),
          TableProperties.PARQUET_DICT_SIZE_BYTES, Integer.toString(128 << 10));

  private static final int ROWS_BETWEEN_SIZE_CHECKS = 1_000;

  private final String location;
  private final FileAppender<T> file;
  private long rows;
  private long bytes;

  public ParquetOutput(FileShape<T> shape, Table table, String location) throws IOException {
    this.location = location;
    Parquet.WriteBuilder builder =
        Parquet.write(table.io().newOutputFile(location))
            .schema(shape.schema)
            .named("table")
            .setAll(DEFAULTS)
            .setAll(shape.dictionaryProperties())
            .setAll(table.properties())
            .metricsConfig(MetricsConfig.forTable(table))
            .createWriterFunc(type -> new LayoutWriter<>(shape.layout, type.getColumns()));
    this.file = builder.build();
  }

  public void write(T row) {
    file.add(row);
    if (++rows % ROWS_BETWEEN_SIZE_CHECKS == 0) {
      bytes = file.length();
    }
  }

  public String location() {
    return location;
  }

  /** Returns about the size that the file would have if it ended now. */
  public long bytes() {
    return bytes;
  }

  /** Ends the file and describes it to the builder. */
  public void finish(DataFiles.Builder description) throws IOException {
    file.close();
    description
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.length())
        .withMetrics(file.metrics())
        .withSplitOffsets(file.splitOffsets());
  }

  /** Lets go of a file that will not be finished. */
  @Override
  public void close() throws IOException {
    file.close();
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
