package io.paylake.formats.file;

import io.paylake.common.Times;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Puts a Parquet row's values into slots, by their logical types. */
final class ParquetSlots extends RecordMaterializer<Row> {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final Row row;
  private final MessageType schema;
  private final List<Value> values = new ArrayList<>();
  private final GroupConverter root;

  ParquetSlots(MessageType stored, Row row) {
    this.row = row;
    schema = new MessageType(stored.getName(), singleValued(stored));
    root =
        new Group(converters(schema, "")) {
          @Override
          public void start() {
            values.forEach(value -> value.set(Kind.NULL));
          }
        };
  }

  private static List<Type> singleValued(GroupType group) {
    List<Type> kept = new ArrayList<>();
    for (Type field : group.getFields()) {
      if (field.isRepetition(Type.Repetition.REPEATED)) {
        continue;
      }
      Type pruned =
          field.isPrimitive()
              ? field
              : field.asGroupType().withNewFields(singleValued(field.asGroupType()));
      if (pruned.isPrimitive() || pruned.asGroupType().getFieldCount() > 0) {
        kept.add(pruned);
      }
    }
    return kept;
  }

  private List<Converter> converters(GroupType group, String prefix) {
    List<Converter> converters = new ArrayList<>();
    for (Type field : group.getFields()) {
      String path = prefix + field.getName();
      if (field.isPrimitive()) {
        values.add(row.want(path));
        converters.add(new Leaf(field.asPrimitiveType(), row.want(path)));
      } else {
        converters.add(new Group(converters(field.asGroupType(), path + ".")));
      }
    }
    return converters;
  }

  MessageType schema() {
    return schema;
  }

  @Override
  public Row getCurrentRecord() {
    return row;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  private static class Group extends GroupConverter {
    private final List<Converter> fields;

    Group(List<Converter> fields) {
      this.fields = fields;
    }

    @Override
    public Converter getConverter(int index) {
      return fields.get(index);
    }

    @Override
    public void start() {}

    @Override
    public void end() {}
  }

  private static final class Leaf extends PrimitiveConverter {
    private final @Nullable LogicalTypeAnnotation logical;
    private final boolean isLegacyTime;
    private final boolean isUnsigned;
    private final Value value;

    Leaf(PrimitiveType type, Value value) {
      this.value = value;
      logical = type.getLogicalTypeAnnotation();
      isLegacyTime = type.getPrimitiveTypeName() == PrimitiveTypeName.INT96;
      isUnsigned = logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
    }

    @Override
    public void addInt(int number) {
      addLong(isUnsigned ? Integer.toUnsignedLong(number) : number);
    }

    @Override
    public void addLong(long number) {
      if (logical instanceof TimestampLogicalTypeAnnotation time) {
        long millis =
            switch (time.getUnit()) {
              case MILLIS -> number;
              case MICROS -> number / 1_000;
              case NANOS -> number / 1_000_000;
            };
        value.set(time.isAdjustedToUTC() ? Kind.INSTANT : Kind.LOCAL_TIME, millis);
      } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
        value.setNumber(BigDecimal.valueOf(number, decimal.getScale()));
      } else if (logical instanceof DateLogicalTypeAnnotation) {
        value.setDate(number);
      } else if (isUnsigned && number < 0) {
        value.set(Kind.NUMBER, Long.toUnsignedString(number));
      } else {
        value.set(Kind.NUMBER, number);
      }
    }

    @Override
    public void addBinary(Binary bytes) {
      if (isLegacyTime) {
        ByteBuffer parts = bytes.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long millisOfDay = parts.getLong() / 1_000_000;
        value.set(Kind.INSTANT, (parts.getInt() - JULIAN_DAY_OF_1970) * Times.DAY + millisOfDay);
      } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
        value.setDecimal(bytes.getBytes(), decimal.getScale());
      } else if (logical instanceof UUIDLogicalTypeAnnotation) {
        value.setUuid(bytes.toByteBuffer());
      } else {
        value.setUtf8(bytes.toByteBuffer());
      }
    }

    @Override
    public void addBoolean(boolean flag) {
      value.set(Kind.TEXT, Boolean.toString(flag));
    }

    @Override
    public void addFloat(float number) {
      value.setFloat(number);
    }

    @Override
    public void addDouble(double number) {
      value.setDouble(number);
    }
  }
}
