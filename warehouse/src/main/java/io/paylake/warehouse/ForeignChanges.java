package io.paylake.warehouse;

import io.paylake.common.PaylakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What another engine has done to a table that keeps paylake from rewriting its files. */
public record ForeignChanges(TypedTable<?> table) {
  /** Describes each change to any table, with the way out. It reads no data file. */
  public static List<String> in(Warehouse warehouse) {
    return Stream.of(TableName.values())
        .flatMap(name -> new ForeignChanges(warehouse.table(name).refresh()).describe().stream())
        .toList();
  }

  public List<String> describe() {
    List<String> changes = new ArrayList<>(table.misfits());
    Table iceberg = table.iceberg();
    Snapshot current = iceberg.currentSnapshot();
    if (current != null
        && (!table.fit().foreignColumns(iceberg.schema()).isEmpty()
            || !current.deleteManifests(iceberg.io()).isEmpty())) {
      try {
        requireRewritable(table.files(current, Expressions.alwaysTrue()));
      } catch (PaylakeException refusal) {
        changes.add(String.valueOf(refusal.getMessage()));
      }
    }
    return changes;
  }

  /** Refuses files with values in a column that paylake would leave out of their successors. */
  public void requireRewritable(List<DataFile> files) {
    for (NestedField column : table.fit().foreignColumns(table.iceberg().schema())) {
      if (files.stream().anyMatch(mayHaveValues(column))) {
        throw new PaylakeException(
            ("The table %s has values in the column %s, which is not paylake's, and a rewrite would erase them."
                    + " Copy them to a table of your own, and then run ALTER TABLE %1$s DROP COLUMN %2$s.")
                .formatted(table.name().label(), column.name()));
      }
    }
  }

  /**
   * By default Spark gives the new files the sequence number of the delete, and delete files that
   * cover a whole partition then still apply to them.
   */
  PaylakeException deleteFiles() {

    return new PaylakeException(
        ("The table %s has delete files, which paylake does not read. Have Spark apply them: CALL system.rewrite_data_files(table => '%s',"
                + " options => map('delete-file-threshold', '1', 'use-starting-sequence-number', 'false'))")
            .formatted(table.name().label(), table.iceberg().name()));
  }

  /**
   * A file's statistics leave out a column that it lacks, and one whose metrics are switched off.
   */
  private Predicate<DataFile> mayHaveValues(NestedField column) {
    Set<Integer> ids = TypeUtil.indexById(new Schema(column).asStruct()).keySet();
    MetricsConfig metrics = MetricsConfig.forTable(table.iceberg());
    if (ids.stream()
        .anyMatch(
            id ->
                metrics.columnMode(table.iceberg().schema().findColumnName(id))
                    instanceof MetricsModes.None)) {
      return file -> true;
    }
    return file ->
        ids.stream()
            .anyMatch(
                id -> {
                  Long values = valueOf(id, file.valueCounts());
                  return values == null
                      ? valueOf(id, file.columnSizes()) != null
                      : !values.equals(valueOf(id, file.nullValueCounts()));
                });
  }

  private static @Nullable Long valueOf(int id, @Nullable Map<Integer, Long> statistic) {
    return statistic == null ? null : statistic.get(id);
  }
}
