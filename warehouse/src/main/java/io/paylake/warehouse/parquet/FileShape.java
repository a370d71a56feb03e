package io.paylake.warehouse.parquet;

import io.paylake.common.PaylakeException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;

/** A layout bound to the field ids of one table: what its Parquet files look like. */
public final class FileShape<T> {
  private static final int ZSTD_LEVEL = 1;

  final Layout<T> layout;
  final Schema schema;
  final MessageType type;
  final List<ColumnDescriptor> leaves;
  private final Columns columns;

  public FileShape(Layout<T> layout, Table table) {
    this.columns = layout.columns();
    this.layout = layout;
    this.schema = new Schema(columns.names().stream().map(name -> field(table, name)).toList());
    this.type = ParquetSchemaUtil.convert(schema, "table");
    this.leaves = type.getColumns();
  }

  boolean isDistinct(ColumnDescriptor leaf) {
    return columns.isDistinct(columnOf(leaf));
  }

  static boolean isText(ColumnDescriptor leaf) {
    return leaf.getPrimitiveType().getLogicalTypeAnnotation()
        instanceof StringLogicalTypeAnnotation;
  }

  /** Returns the table's name for the column that a leaf is, or is part of. */
  String columnOf(ColumnDescriptor leaf) {
    return schema.columns().get(type.getFieldIndex(leaf.getPath()[0])).name();
  }

  /** Hadoop's default settings are left out: parsing them takes longer than a small file does. */
  static CodecFactory codecs() {
    var settings = new Configuration(false);
    settings.setInt("parquet.compression.codec.zstd.level", ZSTD_LEVEL);
    return new CodecFactory(settings, 0);
  }

  private static NestedField field(Table table, String name) {
    NestedField field = table.schema().asStruct().field(name);
    if (field == null) {
      throw new PaylakeException(
          "The table %s has lost its column %s. Undo the change to its schema."
              .formatted(table.name(), name));
    }
    return field;
  }
}
