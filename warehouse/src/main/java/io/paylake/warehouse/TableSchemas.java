package io.paylake.warehouse;

import io.paylake.common.config.WarehouseConfig.Partitioning;
import io.paylake.warehouse.table.Columns;
import io.paylake.warehouse.table.Layout;
import io.paylake.warehouse.table.TableFit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Brings a table's columns and partitions in line with some settings. Each step can be repeated.
 */
record TableSchemas(Settings wanted) {
  boolean isHourly(TableName name) {
    return name.isFact() && wanted.partition() == Partitioning.HOUR;
  }

  static void renameDisplacedDimensions(TableName name, Table table) {
    setColumns(
        table,
        table.schema().columns().stream()
            .map(field -> DisplacedDimensions.current(name, field))
            .toList());
  }

  /** Adds the missing columns, which changes nothing for a reader under other settings. */
  void addColumns(TableName name, Table table) {
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    var lastId = new AtomicInteger(metadataOf(table).lastColumnId());
    int place = 0;
    for (NestedField field : schemaOf(name).columns()) {
      NestedField present = table.schema().asStruct().field(field.name());
      if (present == null) {
        columns.add(
            place, formerDimension(table, field).orElseGet(() -> withNewIds(field, lastId)));
      }
      place = 1 + (present == null ? place : columns.indexOf(present));
    }
    setColumns(table, columns);
  }

  /** Also drops the dimensions that are not wanted, and sets the partitioning of new files. */
  void align(TableName name, Table table) {
    addColumns(name, table);
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    List<String> names = Layout.of(name, wanted).columns().names();
    columns.removeIf(field -> isDimension(field) && !names.contains(field.name()));
    var inOrder =
        columns.stream()
            .filter(TableSchemas::isDimension)
            .sorted(Comparator.comparingInt(field -> names.indexOf(field.name())))
            .toList()
            .iterator();
    columns.replaceAll(field -> isDimension(field) ? inOrder.next() : field);
    setColumns(table, columns);
    if (name.isFact()) {
      var field = table.spec().fields().get(0);
      if (field.transform().toString().equals("hour") != isHourly(name)) {
        String column = Layout.of(name, wanted).timeColumn();
        table
            .updateSpec()
            .removeField(field.name())
            .addField(isHourly(name) ? Expressions.hour(column) : Expressions.day(column))
            .commit();
      }
    }
  }

  /**
   * Gives each column that no longer fits the definition that paylake gave it, with its field id,
   * which no SQL statement can. Returns the names of those columns.
   */
  List<String> restoreColumns(TableName name, Table table) {
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    List<String> restored = new ArrayList<>();
    List<Schema> oldestFirst =
        table.schemas().values().stream()
            .sorted(Comparator.comparingInt(Schema::schemaId))
            .toList();
    int place = 0;
    for (NestedField own : schemaOf(name).columns()) {
      NestedField first =
          oldestFirst.stream()
              .map(schema -> schema.asStruct().field(own.name()))
              .filter(field -> field != null && field.doc() != null && TableFit.holds(field, own))
              .findFirst()
              .orElse(null);
      NestedField present = table.schema().asStruct().field(own.name());
      if (first != null
          && (present == null
              || !TableFit.holds(present, own)
              || (present.fieldId() != first.fieldId()
                  && !Objects.equals(present.doc(), own.doc())))) {
        columns.removeIf(
            field -> field.fieldId() == first.fieldId() || field.name().equals(own.name()));
        columns.add(Math.min(place, columns.size()), first);
        restored.add(own.name());
      }
      place += first == null ? 0 : 1;
    }
    setColumns(table, columns);
    return restored;
  }

  Schema schemaOf(TableName name) {
    return Layout.of(name, wanted).columns().toSchema();
  }

  /**
   * A dimension that comes back gets its field id again, so that an undo shows the old files'
   * values.
   */
  private static Optional<NestedField> formerDimension(Table table, NestedField wanted) {
    return table.schemas().values().stream()
        .flatMap(schema -> schema.columns().stream())
        .filter(
            field ->
                isDimension(wanted) && isDimension(field) && field.name().equals(wanted.name()))
        .max(Comparator.comparingInt(NestedField::fieldId));
  }

  private static NestedField withNewIds(NestedField field, AtomicInteger lastId) {
    return TypeUtil.assignFreshIds(new Schema(field.asOptional()), lastId::incrementAndGet)
        .columns()
        .get(0);
  }

  private static boolean isDimension(NestedField field) {
    return Columns.DIMENSION_DOC.equals(field.doc());
  }

  /** Iceberg's UpdateSchema would give every added column a new id. */
  private static void setColumns(Table table, List<NestedField> columns) {
    if (!columns.equals(table.schema().columns())) {
      TableMetadata base = metadataOf(table);
      var schema = new Schema(columns);
      int lastId = Math.max(base.lastColumnId(), schema.highestFieldId());
      var next = TableMetadata.buildFrom(base).setCurrentSchema(schema, lastId);
      next.removeProperties(
          columns.stream()
              .map(field -> Columns.DROPPED + field.name())
              .filter(base.properties()::containsKey)
              .collect(Collectors.toSet()));
      next.setProperties(
          base.schema().columns().stream()
              .filter(field -> isDimension(field) && !columns.contains(field))
              .collect(Collectors.toMap(field -> Columns.DROPPED + field.name(), field -> "true")));
      ((HasTableOperations) table).operations().commit(base, next.build());
      table.refresh();
    }
  }

  private static TableMetadata metadataOf(Table table) {
    return ((HasTableOperations) table).operations().current();
  }
}
