package io.paylake.analytics.query;

import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import io.paylake.common.LocalCopies;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.FileShape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Writes the SELECT that reads some of a table's files. Columns are matched by Iceberg's field ids,
 * so one that an older file lacks is null. Remote files are first copied to a local folder.
 */
public final class ParquetScans {
  /** A row from before outcomes were kept can tell two of them. */
  private static final String WITH_IMPLIED_OUTCOME =
      "* REPLACE (coalesce(outcome, CASE WHEN paid_in_time THEN 'paid' WHEN paid_amount <> 0 THEN 'partly-paid' END) AS outcome)";

  private final Queue<String> copiesInUse = new ConcurrentLinkedQueue<>();

  ParquetScans() {}

  /** Names remote files by their addresses, for a DuckDB that can fetch them. */
  public static String inPlace(TypedTable<?> table, List<DataFile> files) {
    return select(table, files, DataFile::location);
  }

  String of(TypedTable<?> table, List<DataFile> files) {
    files.stream()
        .filter(file -> LocalFileIO.isLocal(file.location()))
        .forEach(file -> requireWhole(table, file));
    return select(table, files, file -> copyOf(table, file).toString());
  }

  private static String select(
      TypedTable<?> table, List<DataFile> files, Function<DataFile, String> remotePath) {
    Set<NestedField> columns = new LinkedHashSet<>(table.iceberg().schema().columns());
    columns.addAll(FileShape.bind(table.layout().columns(), table.iceberg()));
    if (files.isEmpty()) {
      return columns.stream()
          .map(column -> "CAST(NULL AS %s) AS %s".formatted(type(column.type()), name(column)))
          .collect(joining(", ", "SELECT ", " WHERE false"));
    }
    String paths =
        files.parallelStream()
            .map(
                file ->
                    LocalFileIO.isLocal(file.location())
                        ? LocalFileIO.pathOf(file.location()).toString()
                        : remotePath.apply(file))
            .map(path -> DUCKDB.text(withoutWildcards(path)))
            .collect(joining(", "));
    String schema = columns.stream().map(ParquetScans::schemaEntry).collect(joining(", "));
    return "SELECT %s FROM read_parquet([%s], schema = MAP {%s}, hive_partitioning = false)"
        .formatted(table.name() == TableName.ORDERS ? WITH_IMPLIED_OUTCOME : "*", paths, schema);
  }

  private static void requireWhole(TypedTable<?> table, DataFile file) {
    LostFile.bySize(table, file)
        .ifPresent(
            lost -> {
              throw lost.toException();
            });
  }

  private Path copyOf(TypedTable<?> table, DataFile file) {
    LocalCopies copies = LocalCopies.shared();
    copiesInUse.add(file.location());
    try {
      return copies.acquire(file.location(), file.fileSizeInBytes(), to -> fetch(table, file, to));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void fetch(TypedTable<?> table, DataFile file, Path target) throws IOException {
    try (InputStream in = table.iceberg().io().newInputFile(file).newStream()) {
      if (Files.copy(in, target) != file.fileSizeInBytes()) {
        requireWhole(table, file);
      }
    } catch (NotFoundException e) {
      requireWhole(table, file);
      throw e;
    }
  }

  /** Says that none of the SELECTs written so far will run again. */
  void release() {
    if (!copiesInUse.isEmpty()) {
      LocalCopies.shared().release(copiesInUse);
      copiesInUse.clear();
    }
  }

  private static String withoutWildcards(String path) {
    return path.replaceAll("[*?\\[]", "[$0]");
  }

  private static String schemaEntry(NestedField column) {
    return column.fieldId()
        + ": {name: %s, type: %s, default_value: NULL}"
            .formatted(DUCKDB.text(column.name()), DUCKDB.text(type(column.type())));
  }

  private static String name(NestedField column) {
    return DUCKDB.name(column.name());
  }

  private static String type(Type type) {
    return switch (type.typeId()) {
      case LONG -> "BIGINT";
      case BINARY, FIXED -> "BLOB";
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC() ? "TIMESTAMPTZ" : "TIMESTAMP";
      case LIST -> type(type.asListType().elementType()) + "[]";
      case MAP ->
          "MAP(%s, %s)"
              .formatted(type(type.asMapType().keyType()), type(type.asMapType().valueType()));
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(field -> name(field) + " " + type(field.type()))
              .collect(joining(", ", "STRUCT(", ")"));
      default -> type.toString();
    };
  }
}
