package io.paylake.warehouse.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import io.paylake.common.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.util.DecimalUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Takes a row's values, one call for each column, in the order of the layout. */
final class RowOutput {
  private static final int SUM_DIGITS = 38;
  private static final int SUM_BYTES = 16;

  private final List<ColumnDescriptor> leaves;
  private final ColumnWriter[] writers;
  private final int[] presentLevels;
  private final int[] requiredLevels;
  private int column;
  private int repetition;
  private long datedMinute = Times.NONE;
  private int date;

  RowOutput(List<ColumnDescriptor> leaves) {
    this.leaves = leaves;
    this.writers = new ColumnWriter[leaves.size()];
    this.presentLevels =
        leaves.stream().mapToInt(ColumnDescriptor::getMaxDefinitionLevel).toArray();
    this.requiredLevels =
        leaves.stream().mapToInt(ColumnDescriptor::getMaxRepetitionLevel).toArray();
  }

  void startRowGroup(ColumnWriteStore rowGroup) {
    Arrays.setAll(writers, index -> rowGroup.getColumnWriter(leaves.get(index)));
  }

  void startRow() {
    column = 0;
  }

  void text(@Nullable String value) {
    if (value == null) {
      absent();
    } else {
      binary(value.getBytes(UTF_8));
    }
  }

  void bytes(@Nullable ByteBuffer value) {
    if (value == null) {
      absent();
    } else {
      byte[] bytes = new byte[value.remaining()];
      value.get(value.position(), bytes);
      binary(bytes);
    }
  }

  void flag(boolean value) {
    writers[column].write(value, repetition, presentLevels[column++]);
  }

  /** Writes a count or an amount. {@code Long.MIN_VALUE} stands for null. */
  void number(long value) {
    if (value == Long.MIN_VALUE) {
      absent();
    } else {
      writers[column].write(value, repetition, presentLevels[column++]);
    }
  }

  /** Writes a time, or null for {@link Times#NONE}. */
  void time(long millis) {
    number(millis == Times.NONE ? Times.NONE : Math.multiplyExact(millis, 1000));
  }

  /** Writes the date of a time. The zone must be the same in every call. */
  void date(long millis, ZoneId zone) {
    // Offsets are whole minutes, so one minute never spans two dates.
    if (Times.minuteOf(millis) != datedMinute) {
      datedMinute = Times.minuteOf(millis);
      date = (int) LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone).toEpochDay();
    }
    writers[column].write(date, repetition, presentLevels[column++]);
  }

  void sum(BigDecimal value) {
    binary(DecimalUtil.toReusedFixLengthBytes(SUM_DIGITS, Money.SCALE, value, new byte[SUM_BYTES]));
  }

  void dimensions(Dimensions dimensions, int count) {
    for (int index = 0; index < count; index++) {
      text(dimensions.get(index));
    }
  }

  /** Writes a list or a map, each of whose elements fills {@code width} columns. */
  <E> void repeated(Collection<E> elements, int width, Consumer<E> element) {
    int first = column;
    for (E value : elements) {
      column = first;
      element.accept(value);
      repetition = 1;
    }
    repetition = 0;
    while (column < first + width) {
      writers[column++].writeNull(0, 0);
    }
  }

  private void binary(byte[] value) {
    writers[column].write(Binary.fromConstantByteArray(value), repetition, presentLevels[column++]);
  }

  private void absent() {
    if (presentLevels[column] == requiredLevels[column]) {
      throw new IllegalArgumentException("A value is required in " + leaves.get(column));
    }
    writers[column].writeNull(repetition, presentLevels[column++] - 1);
  }
}
