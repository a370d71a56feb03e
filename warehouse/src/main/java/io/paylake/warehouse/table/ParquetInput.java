package io.paylake.warehouse.table;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.LongStatistics;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one Parquet file. Columns are matched by field id, as Iceberg requires. The
 * file is opened here because Iceberg's own reader cannot be told to verify the pages' checksums.
 */
public final class ParquetInput<T> {
  private final FileShape<?> shape;
  private final Projection<T> projection;
  private final Selection selection;

  public ParquetInput(FileShape<?> shape, Projection<T> projection, Selection selection) {
    this.projection = projection;
    this.shape = shape;
    this.selection = selection;
  }

  public void read(InputFile source, long bytes, Consumer<? super T> rows) throws IOException {
    try (var file = open(source, bytes)) {
      List<@Nullable ColumnDescriptor> leaves = match(file.getFileMetaData().getSchema());
      file.setRequestedSchema(leaves.stream().filter(leaf -> leaf != null).toList());
      long firstRow = 0;
      for (BlockMetaData block : file.getRowGroups()) {
        if (mayHoldSelectedTimes(block)) {
          try (PageReadStore pages = file.readNextRowGroup()) {
            read(cursors(block, pages, leaves), firstRow, firstRow + block.getRowCount(), rows);
          }
        } else {
          file.skipNextRowGroup();
        }
        firstRow += block.getRowCount();
      }
    }
  }

  /** Checks the checksums of all pages, without unpacking them. */
  public static void checkPages(InputFile source, long bytes) throws IOException {
    try (var file = open(source, bytes)) {
      for (var pages = file.readNextRowGroup(); pages != null; pages = file.readNextRowGroup()) {
        pages.close();
      }
    }
  }

  private static ParquetFileReader open(InputFile source, long bytes) throws IOException {
    var options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(codecs())
            .usePageChecksumVerification(true)
            .build();
    return ParquetFileReader.open(new ParquetFileAdapter(source, bytes), options);
  }

  private void read(RowInput in, long firstRow, long endRow, Consumer<? super T> rows) {
    long position = firstRow;
    for (long next = wantedFrom(position); next < endRow; next = wantedFrom(position)) {
      if (next > position) {
        in.skipRows(next - position);
      }
      position = next + 1;
      in.startRow();
      T row = projection.read(in);
      if (row != null) {
        rows.accept(row);
      }
    }
  }

  private long wantedFrom(long row) {
    return selection.skipped().isEmpty()
        ? row
        : selection.skipped().nextClearBit(Math.toIntExact(row));
  }

  private static RowInput cursors(
      BlockMetaData block, PageReadStore pages, List<@Nullable ColumnDescriptor> leaves) {
    Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
    block.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
    @Nullable ColumnCursor[] cursors = new ColumnCursor[leaves.size()];
    for (int index = 0; index < cursors.length; index++) {
      ColumnDescriptor leaf = leaves.get(index);
      if (leaf != null) {
        cursors[index] =
            new ColumnCursor(
                leaf, requireNonNull(chunks.get(ColumnPath.get(leaf.getPath()))), pages);
      }
    }
    return new RowInput(cursors);
  }

  /**
   * Returns, for each of the projection's leaves, the file's, or null where it is not to be read.
   */
  private List<@Nullable ColumnDescriptor> match(MessageType stored) {
    Map<Integer, ColumnDescriptor> byId = new HashMap<>();
    stored.getColumns().forEach(leaf -> byId.put(idOf(leaf), leaf));
    List<@Nullable ColumnDescriptor> leaves = new ArrayList<>();
    for (String column : projection.columns) {
      boolean wanted =
          selection.columns().isEmpty()
              || selection.columns().contains(column)
              || column.equals(shape.timeColumn);
      shape.leavesOf(column).forEach(leaf -> leaves.add(wanted ? byId.get(idOf(leaf)) : null));
    }
    return leaves;
  }

  private boolean mayHoldSelectedTimes(BlockMetaData block) {
    int timeId = shape.schema.findField(shape.timeColumn).fieldId();
    for (ColumnChunkMetaData chunk : block.getColumns()) {
      if (chunk.getPrimitiveType().getId().intValue() == timeId
          && chunk.getStatistics() instanceof LongStatistics micros
          && micros.hasNonNullValue()) {
        return Math.floorDiv(micros.getMax(), 1000) >= selection.from()
            && Math.floorDiv(micros.getMin(), 1000) < selection.to();
      }
    }
    return block.getRowCount() > 0;
  }

  /** Hadoop's default settings are left out: parsing them takes longer than a small file does. */
  private static CodecFactory codecs() {
    return new CodecFactory(new Configuration(false), 0);
  }

  private static int idOf(ColumnDescriptor leaf) {
    return leaf.getPrimitiveType().getId().intValue();
  }
}
