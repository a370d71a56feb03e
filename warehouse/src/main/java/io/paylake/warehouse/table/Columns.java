package io.paylake.warehouse.table;

import io.paylake.common.Money;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A list of documented columns. */
public final class Columns {
  public static final Type TEXT = Types.StringType.get();
  public static final Type LONG = Types.LongType.get();
  public static final Type FLAG = Types.BooleanType.get();
  public static final Type BYTES = Types.BinaryType.get();
  public static final Type DATE = Types.DateType.get();
  public static final Type TIME = Types.TimestampType.withZone();
  public static final Type AMOUNT = Types.DecimalType.of(18, Money.SCALE);
  public static final Type SUM = Types.DecimalType.of(38, Money.SCALE);

  /** The doc string by which a dimension is told from a column that someone else added. */
  public static final String DIMENSION_DOC = "A dimension from the configuration.";

  /** With a name, the table property that says that paylake itself dropped that dimension. */
  public static final String DROPPED = "paylake.dropped.";

  private final List<NestedField> fields = new ArrayList<>();
  private final Set<String> distinct = new HashSet<>();
  private int lastId;
  private String timeColumn = "";

  public Columns required(String name, Type type, String doc) {
    fields.add(NestedField.required(++lastId, name, type, doc));
    return this;
  }

  /** Adds the column by which the table is partitioned and searched. */
  Columns time(String name, String doc) {
    timeColumn = name;
    return required(name, TIME, doc);
  }

  public Columns optional(String name, Type type, String doc) {
    fields.add(NestedField.optional(++lastId, name, type, doc));
    return this;
  }

  /** Says that the last column's values seldom repeat, so that a dictionary would be wasted. */
  public Columns distinct() {
    distinct.add(fields.get(fields.size() - 1).name());
    return this;
  }

  Columns version(boolean payments) {
    return VersionColumns.addTo(this, payments);
  }

  public Columns dimensions(List<String> names) {
    names.forEach(name -> optional(name, TEXT, DIMENSION_DOC));
    return this;
  }

  public Columns list(String name, Type element, String doc) {
    return required(name, Types.ListType.ofRequired(++lastId, element), doc);
  }

  public Columns list(String name, Columns element, String doc) {
    List<NestedField> members =
        element.fields.stream()
            .map(field -> NestedField.from(field).withId(++lastId).build())
            .toList();
    return list(name, Types.StructType.of(members), doc);
  }

  public Columns map(String name, Type key, Type value, String doc) {
    int keyId = ++lastId;
    return required(name, Types.MapType.ofRequired(keyId, ++lastId, key, value), doc);
  }

  Columns optionalMap(String name, Type key, Type value, String doc) {
    int keyId = ++lastId;
    return optional(name, Types.MapType.ofRequired(keyId, ++lastId, key, value), doc);
  }

  public List<String> names() {
    return fields.stream().map(NestedField::name).toList();
  }

  /** Returns a schema for a new table, whose catalog assigns the final field ids. */
  public Schema toSchema() {
    return new Schema(fields);
  }

  String timeColumn() {
    return timeColumn;
  }

  boolean isDistinct(String name) {
    return distinct.contains(name);
  }
}
