package io.paylake.warehouse.table;

import io.paylake.warehouse.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Says which changes by another engine keep paylake from writing right files for a table. */
public record TableFit(TableName name, Layout<?> layout) {
  /** Describes each column that does not fit, given all schemas that the table has had. */
  public List<String> columnFaults(
      Schema schema, Collection<Schema> history, Map<String, String> properties) {
    List<String> faults = new ArrayList<>();
    for (NestedField wanted : layout.columns().toSchema().columns()) {
      NestedField field = schema.asStruct().field(wanted.name());
      // A restate may have dropped a dimension, and another may bring it back.
      boolean hadAnother =
          !properties.containsKey(Columns.DROPPED + wanted.name())
              && history.stream()
                  .map(former -> former.asStruct().field(wanted.name()))
                  .anyMatch(
                      former ->
                          former != null && (field == null || former.fieldId() != field.fieldId()));
      if (field == null
          ? wanted.isRequired() || hadAnother
          : hadAnother && !Objects.equals(wanted.doc(), field.doc())) {
        faults.add(
            ("The table %s has lost its column %s. If it was renamed, rename it back. A column that is added again"
                    + " has none of the stored values, so if it was dropped, run \"paylake reconcile --accept-loss\", which brings it back.")
                .formatted(name.label(), wanted.name()));
      } else if (field != null && !holds(field, wanted)) {
        faults.add(
            "The column %s.%s is %s, but paylake writes %s. Change it back, or run \"paylake reconcile --accept-loss\", which does."
                .formatted(name.label(), wanted.name(), describe(field), describe(wanted)));
      }
    }
    foreignColumns(schema).stream()
        .filter(NestedField::isRequired)
        .forEach(
            field ->
                faults.add(
                    "The table %s has the required column %s, which paylake cannot fill. Drop it, or make it optional."
                        .formatted(name.label(), field.name())));
    return faults;
  }

  /** Describes the partitioning of new files, if paylake cannot follow it. */
  public Optional<String> partitionFault(PartitionSpec spec) {
    List<PartitionField> fields = spec.fields();
    boolean fits =
        fields.isEmpty()
            ? !name.isFact()
            : fields.size() == 1
                && Set.of("day", "hour").contains(fields.get(0).transform().toString())
                && layout
                    .timeColumn()
                    .equals(spec.schema().findColumnName(fields.get(0).sourceId()));
    if (fits) {
      return Optional.empty();
    }
    String actual =
        fields.isEmpty()
            ? "nothing"
            : fields.stream()
                .map(
                    field ->
                        field.transform()
                            + "("
                            + spec.schema().findColumnName(field.sourceId())
                            + ")")
                .collect(Collectors.joining(", "));
    return Optional.of(
        ("The table %s is partitioned by %s, but paylake writes day(%3$s) or hour(%3$s)."
                + " Change that back, in Spark with ALTER TABLE %1$s DROP PARTITION FIELD and ADD PARTITION FIELD.")
            .formatted(name.label(), actual, layout.timeColumn()));
  }

  /** Returns the columns that someone else added. A restate's new or former dimension is none. */
  public List<NestedField> foreignColumns(Schema schema) {
    List<String> own = layout.columns().names();
    return schema.columns().stream()
        .filter(field -> !own.contains(field.name()) && !Columns.DIMENSION_DOC.equals(field.doc()))
        .toList();
  }

  /** Returns whether a file with the wanted column is valid under the table's. */
  public static boolean holds(NestedField field, NestedField wanted) {
    if (field.isRequired() && wanted.isOptional()) {
      return false;
    }
    Type type = field.type();
    if (type.isPrimitiveType() || type.typeId() != wanted.type().typeId()) {
      return type.equals(wanted.type()) || isWidened(type, wanted.type());
    }
    List<NestedField> members = type.asNestedType().fields();
    List<NestedField> wantedMembers = wanted.type().asNestedType().fields();
    return field.isRequired() == wanted.isRequired()
        && members.size() == wantedMembers.size()
        && IntStream.range(0, members.size())
            .allMatch(
                index ->
                    members.get(index).name().equals(wantedMembers.get(index).name())
                        && members.get(index).isRequired() == wantedMembers.get(index).isRequired()
                        && holds(members.get(index), wantedMembers.get(index)));
  }

  /**
   * Iceberg cannot narrow a decimal again, and every reader widens the values of a narrower file.
   */
  static boolean isWidened(Type type, Type wanted) {
    return type instanceof Types.DecimalType wide
        && wanted instanceof Types.DecimalType narrow
        && wide.scale() == narrow.scale()
        && wide.precision() > narrow.precision();
  }

  private static String describe(NestedField field) {
    return field.type().toString().replaceAll("\\d+: | \\([^)]*\\)", "")
        + (field.isRequired() ? " NOT NULL" : "");
  }
}
