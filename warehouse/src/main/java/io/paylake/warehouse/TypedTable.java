package io.paylake.warehouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.warehouse.table.FileShape;
import io.paylake.warehouse.table.Layout;
import io.paylake.warehouse.table.ParquetInput;
import io.paylake.warehouse.table.Projection;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.TableFit;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg table whose rows are {@code T}. It shows the table as of the last {@link #refresh()}
 * or commit. A serialised copy can read and write files, but not commit.
 */
public final class TypedTable<T> implements Serializable {
  private final TableName name;
  private final Layout<T> layout;
  private final Table table;
  private final Set<String> passedOver;
  private transient volatile @Nullable FileShape<T> shape;

  TypedTable(TableName name, Layout<T> layout, Table table) {
    this(name, layout, table, Set.of());
  }

  /** Takes the locations of files that no listing is to show. The set may grow. */
  TypedTable(TableName name, Layout<T> layout, Table table, Set<String> passedOver) {
    this.passedOver = passedOver;
    this.name = name;
    this.layout = layout;
    this.table = table;
  }

  public TableName name() {
    return name;
  }

  public Layout<T> layout() {
    return layout;
  }

  public Table iceberg() {
    return table;
  }

  public TypedTable<T> refresh() {
    table.refresh();
    return this;
  }

  public @Nullable String property(String key) {
    return table.properties().get(key);
  }

  /**
   * Starts a commit that adds no file once another engine has changed the columns so that it would
   * not fit.
   */
  public GuardedCommit newCommit() {
    return new GuardedCommit(table)
        .requireToAddFiles(
            base -> refuse(fit().columnFaults(base.schema(), base.schemas(), base.properties())));
  }

  /** Describes what keeps paylake from writing right files for the table. */
  List<String> misfits() {
    return Stream.concat(columnFaults().stream(), fit().partitionFault(table.spec()).stream())
        .toList();
  }

  void requireFit() {
    refuse(misfits());
  }

  /** Refuses a table whose columns no longer hold the layout's values. */
  public void requireColumns() {
    refuse(columnFaults());
  }

  TableFit fit() {
    return new TableFit(name, layout);
  }

  private List<String> columnFaults() {
    // A serialised copy would read its former schemas from a metadata file that is soon deleted.
    Collection<Schema> history =
        table instanceof SerializableTable ? List.of() : table.schemas().values();
    return fit().columnFaults(table.schema(), history, table.properties());
  }

  private static void refuse(List<String> faults) {
    if (!faults.isEmpty()) {
      throw new PaylakeException(String.join(" ", faults));
    }
  }

  public RowWriter<T> newWriter() {
    requireFit();
    return new RowWriter<>(this, shape());
  }

  /** Writes rows to files, which are not yet part of the table. */
  public List<DataFile> write(Iterable<? extends T> rows) {
    try (RowWriter<T> writer = newWriter()) {
      rows.forEach(writer::write);
      return writer.complete();
    }
  }

  /**
   * Returns the current files that may hold matching rows, with their statistics. Another engine's
   * delete files are ignored, so this is for what paylake itself needs to know, not for an answer
   * or a rewrite.
   */
  public List<DataFile> files(Expression filter) {
    return files(table.currentSnapshot(), filter, task -> {});
  }

  /**
   * Returns a snapshot's files that may hold matching rows, and refuses if another engine has
   * deleted rows of them. An empty table has no snapshot.
   */
  public List<DataFile> files(@Nullable Snapshot snapshot, Expression filter) {
    return files(
        snapshot,
        filter,
        task -> {
          if (!task.deletes().isEmpty()) {
            throw new ForeignChanges(this).deleteFiles();
          }
        });
  }

  private List<DataFile> files(
      @Nullable Snapshot snapshot, Expression filter, Consumer<FileScanTask> check) {
    List<DataFile> files = new ArrayList<>();
    if (snapshot == null) {
      return files;
    }
    var scan = table.newScan().useSnapshot(snapshot.snapshotId()).filter(filter);
    try (var tasks = scan.includeColumnStats().planFiles()) {
      for (FileScanTask task : tasks) {
        check.accept(task);
        if (!passedOver.contains(task.file().location())) {
          files.add(task.file());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  public void read(DataFile file, Selection selection, Consumer<? super T> rows) {
    read(file.location(), file.fileSizeInBytes(), selection, rows);
  }

  public void read(String location, long bytes, Selection selection, Consumer<? super T> rows) {
    read(location, bytes, shape().wholeRows(selection), selection, rows);
  }

  /**
   * Reads the row groups and the columns that a selection leaves. The projection decides on each
   * row.
   */
  public <R> void read(
      String location,
      long bytes,
      Projection<R> projection,
      Selection selection,
      Consumer<? super R> rows) {
    FileShape<T> known = shape();
    try {
      decode(location, bytes, new ParquetInput<>(known, projection, selection), rows);
    } catch (RuntimeException e) {
      throw LostFile.explain(this, location, bytes, e);
    }
  }

  /** Reads a whole file for no other reason than to see that it can be read. */
  void decode(String location, long bytes) {
    decode(
        location,
        bytes,
        new ParquetInput<>(shape(), shape().wholeRows(Selection.ALL), Selection.ALL),
        row -> {});
  }

  private <R> void decode(
      String location, long bytes, ParquetInput<R> input, Consumer<? super R> rows) {
    try {
      input.read(table.io().newInputFile(location, bytes), bytes, rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the current files that may hold matching rows. Other rows of those files come too. */
  public void scan(Expression filter, Selection selection, Consumer<? super T> rows) {
    files(filter).forEach(file -> read(file, selection, rows));
  }

  /** Returns the current rows whose time column is at least {@code from} and below {@code to}. */
  public List<T> rows(long from, long to) {
    List<T> rows = new ArrayList<>();
    scan(between(layout.timeColumn(), from, to), Selection.between(from, to), rows::add);
    return rows;
  }

  /** Returns all current rows, in no particular order. */
  public List<T> rows() {
    return rows(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  /** Returns the filter {@code from <= column < to}. The extremes of a long set no bound. */
  public static Expression between(String column, long from, long to) {
    return Expressions.and(
        from == Long.MIN_VALUE
            ? Expressions.alwaysTrue()
            : Expressions.greaterThanOrEqual(column, Math.multiplyExact(from, 1000)),
        to == Long.MAX_VALUE
            ? Expressions.alwaysTrue()
            : Expressions.lessThan(column, Math.multiplyExact(to, 1000)));
  }

  /** Returns the least value of the time column in a file. */
  public long firstTime(DataFile file) {
    return bound(file, file.lowerBounds());
  }

  /** Returns the greatest value of the time column in a file. */
  public long lastTime(DataFile file) {
    return bound(file, file.upperBounds());
  }

  /** Returns the length of a partition, or 0 if the table has none. */
  public long partitionMillis() {
    List<PartitionField> fields = table.spec().fields();
    if (fields.isEmpty()) {
      return 0;
    }
    return fields.get(0).transform().toString().equals("hour") ? Times.HOUR : Times.DAY;
  }

  /** Returns the start of the partition that holds a time, for a table that has partitions. */
  public long partitionOf(long time) {
    return time - Math.floorMod(time, partitionMillis());
  }

  public long targetFileBytes() {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  /** Describes files in the JSON of Iceberg's REST specification, so the bytes can be kept. */
  public byte[] toBytes(List<DataFile> files) {
    var out = new ByteWriter();
    out.writeAll(
        files,
        (file, to) ->
            to.writeText(ContentFileParser.toJson(file, table.specs().get(file.specId()))));
    return out.toByteArray();
  }

  public List<DataFile> fromBytes(byte[] bytes) {
    return new ByteReader(bytes).readAll(in -> JsonUtil.parse(in.readText(), this::fromJson));
  }

  private DataFile fromJson(JsonNode json) {
    return (DataFile) ContentFileParser.fromJson(json, table.specs());
  }

  private long bound(DataFile file, @Nullable Map<Integer, ByteBuffer> bounds) {
    int id = table.schema().findField(layout.timeColumn()).fieldId();
    ByteBuffer bound = bounds == null ? null : bounds.get(id);
    if (bound == null) {
      throw new PaylakeException(
          "%s has no statistics for %s. Rewrite it with column metrics switched on."
              .formatted(file.location(), layout.timeColumn()));
    }
    return Math.floorDiv(Conversions.<Long>fromByteBuffer(Types.LongType.get(), bound), 1000);
  }

  private FileShape<T> shape() {
    FileShape<T> known = shape;
    if (known == null) {
      requireColumns();
      known = new FileShape<>(layout, table);
      shape = known;
    }
    return known;
  }
}
