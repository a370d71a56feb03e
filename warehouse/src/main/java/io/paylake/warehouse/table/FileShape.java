package io.paylake.warehouse.table;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;

/** A layout bound to the field ids of one table: what its Parquet files look like. */
public final class FileShape<T> {

  private static final int UNUSED_IDS = 1 << 30;

  final Layout<T> layout;
  final Schema schema;
  final MessageType type;
  final List<ColumnDescriptor> leaves;
  final String timeColumn;

  private final Map<String, List<ColumnDescriptor>> leavesByColumn;
  private final Columns columns;

  /** A widened amount is still written in the layout's own type. */
  public FileShape(Layout<T> layout, Table table) {
    this.columns = layout.columns();
    this.layout = layout;
    this.timeColumn = columns.timeColumn();
    Schema own = columns.toSchema();
    this.schema =
        new Schema(
            bind(columns, table).stream()
                .map(
                    field -> {
                      var type = own.asStruct().fieldType(field.name());
                      return TableFit.isWidened(field.type(), type)
                          ? NestedField.from(field).ofType(type).build()
                          : field;
                    })
                .toList());
    this.type = ParquetSchemaUtil.convert(schema, "table");
    this.leaves = type.getColumns();
    this.leavesByColumn = leaves.stream().collect(Collectors.groupingBy(this::columnOf));
  }

  public Projection<T> wholeRows(Selection selection) {
    return Projection.wholeRows(layout, schema, selection);
  }

  List<ColumnDescriptor> leavesOf(String column) {
    return requireNonNull(leavesByColumn.get(column));
  }

  /** Turns dictionaries off where they would be wasted: for numbers, and for distinct text. */
  Map<String, String> dictionaryProperties() {
    Map<String, String> properties = new HashMap<>();
    for (ColumnDescriptor leaf : leaves) {
      if (leaf.getPath().length == 1 && (!isText(leaf) || columns.isDistinct(columnOf(leaf)))) {
        properties.put(
            TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + columnOf(leaf), "false");
      }
    }
    return properties;
  }

  static boolean isText(ColumnDescriptor leaf) {
    return leaf.getPrimitiveType().getLogicalTypeAnnotation()
        instanceof StringLogicalTypeAnnotation;
  }

  /** Returns the table's name for the column that a leaf is, or is part of. */
  String columnOf(ColumnDescriptor leaf) {
    return schema.columns().get(type.getFieldIndex(leaf.getPath()[0])).name();
  }

  /**
   * Returns the table's fields for the columns. Until a writer upgrades it, a table of an earlier
   * format lacks some optional ones, and those get ids that no file has.
   */
  public static List<NestedField> bind(Columns columns, Table table) {
    var unusedIds = new AtomicInteger(UNUSED_IDS);
    List<NestedField> fields = new ArrayList<>();
    for (NestedField wanted :
        TypeUtil.assignFreshIds(columns.toSchema(), unusedIds::incrementAndGet).columns()) {
      NestedField field = table.schema().asStruct().field(wanted.name());

      fields.add(field == null ? wanted : field);
    }
    return fields;
  }
}
