package io.paylake.warehouse.table;

import io.paylake.common.Money;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.iceberg.parquet.ParquetValueReaders;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Steps through one column of one row group, with Iceberg's column reader. */
final class ColumnCursor extends ParquetValueReaders.UnboxedReader<Object> {
  private final PrimitiveTypeName type;
  private final boolean isText;
  private final int presentLevel;

  ColumnCursor(ColumnDescriptor leaf, PageReadStore rowGroup) {
    super(leaf);
    this.type = leaf.getPrimitiveType().getPrimitiveTypeName();
    this.isText = FileShape.isText(leaf);
    this.presentLevel = leaf.getMaxDefinitionLevel();
    setPageSource(rowGroup);
  }

  /** Returns a string, a sum or a buffer of bytes, as the column's type has it. */
  @Nullable Object nextObject() {
    if (column.currentDefinitionLevel() < presentLevel) {
      return column.nextNull();
    }
    Binary value = column.nextBinary();
    if (isText) {
      return value.toStringUsingUTF8();
    }
    return type == PrimitiveTypeName.BINARY
        ? ByteBuffer.wrap(value.getBytes())
        : toSum(value.getBytesUnsafe());
  }

  /** A sum that fits a long is made of one, since arithmetic on the other kind is slow. */
  private static BigDecimal toSum(byte[] unscaled) {
    var whole = new BigInteger(unscaled);
    return whole.bitLength() < Long.SIZE
        ? Money.toDecimal(whole.longValue())
        : new BigDecimal(whole, Money.SCALE);
  }

  /** Returns a number, 0 or 1 for a flag, or {@code Long.MIN_VALUE} for null. */
  long nextNumber() {
    if (column.currentDefinitionLevel() < presentLevel) {
      column.nextNull();
      return Long.MIN_VALUE;
    }
    return switch (type) {
      case BOOLEAN -> column.nextBoolean() ? 1 : 0;
      case INT32 -> column.nextInteger();
      default -> column.nextLong();
    };
  }

  void skip() {
    switch (type) {
      case INT64, INT32, BOOLEAN -> nextNumber();
      default -> nextObject();
    }
  }

  boolean atEmptyList() {
    return column.currentDefinitionLevel() == 0;
  }

  boolean continuesList() {
    return column.hasNext() && column.currentRepetitionLevel() > 0;
  }
}
