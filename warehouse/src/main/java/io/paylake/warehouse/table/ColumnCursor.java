package io.paylake.warehouse.table;

import io.paylake.common.Money;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.iceberg.parquet.ParquetValueReaders;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Steps through one column of one row group, with Iceberg's column reader. */
final class ColumnCursor extends ParquetValueReaders.UnboxedReader<Object> {
  private final PrimitiveTypeName type;
  private final boolean isText;
  private final int presentLevel;

  private final boolean repeats;
  private final boolean alwaysNull;
  private final boolean neverNull;

  /** A dictionary gives the same object for the same value, so a run of it is decoded once. */
  private @Nullable Binary lastBytes;

  private String lastText = "";

  ColumnCursor(ColumnDescriptor leaf, ColumnChunkMetaData chunk, PageReadStore rowGroup) {
    super(leaf);
    this.type = leaf.getPrimitiveType().getPrimitiveTypeName();
    this.isText = FileShape.isText(leaf);
    this.presentLevel = leaf.getMaxDefinitionLevel();
    this.repeats = leaf.getMaxRepetitionLevel() > 0;
    long nulls =
        repeats || chunk.getStatistics() == null ? -1 : chunk.getStatistics().getNumNulls();
    this.alwaysNull = nulls == chunk.getValueCount();
    this.neverNull = nulls == 0;
    if (!alwaysNull) {
      setPageSource(rowGroup);
    }
  }

  /** Steps over the next value if it is null, and returns whether it was. */
  private boolean takeNull() {
    if (alwaysNull || neverNull) {
      return alwaysNull;
    }
    boolean isNull = column.currentDefinitionLevel() < presentLevel;
    if (isNull) {
      column.nextNull();
    }
    return isNull;
  }

  /** Returns a string, a sum or a buffer of bytes, as the column's type has it. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Object nextObject() {
    if (takeNull()) {
      return null;
    }
    Binary value = column.nextBinary();
    if (isText) {
      if (value != lastBytes) {
        lastBytes = value;
        lastText = value.toStringUsingUTF8();
      }
      return lastText;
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
    if (takeNull()) {
      return Long.MIN_VALUE;
    }
    return switch (type) {
      case BOOLEAN -> column.nextBoolean() ? 1 : 0;
      case INT32 -> column.nextInteger();
      // Another engine's file of a widened amount.
      case FIXED_LEN_BYTE_ARRAY ->
          new BigInteger(column.nextBinary().getBytesUnsafe()).longValueExact();
      default -> column.nextLong();
    };
  }

  void skip() {
    switch (type) {
      case INT64, INT32, BOOLEAN -> nextNumber();
      default -> {
        if (!takeNull()) {
          column.nextBinary();
        }
      }
    }
  }

  void skipRows(long rows) {
    for (long left = alwaysNull ? 0 : rows; left > 0; left--) {
      do {
        skip();
      } while (repeats && continuesList());
    }
  }

  boolean atEmptyList() {
    return column.currentDefinitionLevel() == 0;
  }

  boolean continuesList() {
    return column.hasNext() && column.currentRepetitionLevel() > 0;
  }
}
