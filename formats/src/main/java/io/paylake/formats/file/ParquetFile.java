package io.paylake.formats.file;

import io.paylake.formats.message.RowJson;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.jspecify.annotations.Nullable;

/** A Parquet file. Lists and maps are not read. */
final class ParquetFile implements FileRows {
  private final Row row;
  private final ParquetFileReader file;
  private final ParquetSlots slots;
  private final MessageColumnIO columns;
  private @Nullable RecordReader<Row> group;
  private long leftInGroup;
  private long position;

  ParquetFile(Path path, Row row) throws IOException {
    this.row = row;
    row.wantAll();
    var options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification(true)
            .build();
    try {
      file =
          InputStorage.open(
              path, local -> ParquetFileReader.open(new LocalInputFile(local), options));
    } catch (RuntimeException e) {
      throw new IOException("it is not a Parquet file, or it is cut off.", e);
    }
    FileMetaData metadata = file.getFileMetaData();
    slots = new ParquetSlots(metadata.getSchema(), row);
    file.setRequestedSchema(slots.schema());
    columns =
        new ColumnIOFactory(metadata.getCreatedBy())
            .getColumnIO(slots.schema(), metadata.getSchema());
  }

  @Override
  public boolean advance(RowSink sink) throws IOException {
    try {
      if (group == null || leftInGroup == 0) {
        PageReadStore pages = file.readNextRowGroup();
        if (pages == null) {
          return false;
        }
        group = columns.getRecordReader(pages, slots);
        leftInGroup = pages.getRowCount();
      }
      group.read();
    } catch (RuntimeException e) {
      throw new IOException("it is damaged after row " + position + " (" + e.getMessage() + ")", e);
    }
    leftInGroup--;
    position++;
    sink.row(Change.NONE, () -> RowJson.of(row));
    return true;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public List<String> columns() {
    return slots.schema().getPaths().stream().map(path -> String.join(".", path)).toList();
  }

  @Override
  public RawLayout layout() {
    return RawLayout.OF_BINARY_ROW;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
