package io.paylake.warehouse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.JsonUtil;

/** Does to a table what other engines and catalogs do, through Iceberg's own API. */
public record OtherEngine(TypedTable<?> table) {
  public Table iceberg() {
    return table.refresh().iceberg();
  }

  public List<DataFile> files() {
    return table.refresh().files(Expressions.alwaysTrue());
  }

  /** Writes every file anew under the current schema, with a change to each row. */
  public void rewrite(Consumer<Record> change) throws IOException {
    Table iceberg = iceberg();
    Schema schema = iceberg.schema();
    OverwriteFiles overwrite = iceberg.newOverwrite();
    for (DataFile file : files()) {
      String location = file.location().replace(".parquet", "-other.parquet");
      FileAppender<Record> out =
          Parquet.write(iceberg.io().newOutputFile(location))
              .schema(schema)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (out;
          CloseableIterable<Record> rows =
              Parquet.read(iceberg.io().newInputFile(file.location()))
                  .project(schema)
                  .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
                  .build()) {
        rows.forEach(
            row -> {
              change.accept(row);
              out.add(row);
            });
      }
      overwrite
          .deleteFile(file)
          .addFile(
              DataFiles.builder(iceberg.spec())
                  .copy(file)
                  .withPath(location)
                  .withFileSizeInBytes(out.length())
                  .withMetrics(out.metrics())
                  .build());
    }
    overwrite.commit();
  }

  /**
   * Commits a delete file for the first data file's partition, and returns it. paylake never opens
   * one, so it is empty.
   */
  public Path addDeleteFile() throws IOException {
    DataFile data = files().get(0);
    Path path =
        Files.createFile(LocalFileIO.pathOf(data.location()).resolveSibling("deletes.parquet"));
    var deletes =
        FileMetadata.deleteFileBuilder(iceberg().spec())
            .ofPositionDeletes()
            .withPath(path.toString())
            .withFileSizeInBytes(1)
            .withRecordCount(1);
    iceberg()
        .newRowDelta()
        .addDeletes(
            (iceberg().spec().isPartitioned() ? deletes.withPartition(data.partition()) : deletes)
                .build())
        .commit();
    return path;
  }

  /** Leaves the current snapshot alone in the metadata, with no parent id. */
  public void hideHistory() throws IOException {
    TableOperations operations = ((HasTableOperations) iceberg()).operations();
    TableMetadata base = operations.current();
    if (base.currentSnapshot() != null) {
      var json = (ObjectNode) JsonUtil.mapper().readTree(TableMetadataParser.toJson(base));
      var current =
          (ObjectNode) json.get("snapshots").get(base.snapshots().indexOf(base.currentSnapshot()));
      current.remove("parent-snapshot-id");
      json.putArray("snapshots").add(current);
      json.remove("snapshot-log");
      operations.commit(base, TableMetadataParser.fromJson(json.toString()));
    }
  }
}
