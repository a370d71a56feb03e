package io.paylake.warehouse.parquet;

import io.paylake.common.Dimensions;
import io.paylake.common.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a row's values, one call for each column, in the order of the layout. */
public final class RowOutput {
  private final ColumnBuffer[] columns;
  private int column;
  private int repetition;
  private long datedMinute = Times.NONE;
  private int date;

  RowOutput(ColumnBuffer[] columns) {
    this.columns = columns;
  }

  void startRow() {
    column = 0;
  }

  public void text(@Nullable String value) {
    if (value == null) {
      columns[column++].addNull(repetition);
    } else {
      columns[column++].addText(repetition, value);
    }
  }

  public void bytes(@Nullable ByteBuffer value) {
    if (value == null) {
      columns[column++].addNull(repetition);
    } else {
      byte[] bytes = new byte[value.remaining()];
      value.get(value.position(), bytes);
      columns[column++].addBytes(repetition, bytes);
    }
  }

  public void flag(boolean value) {
    columns[column++].addFlag(repetition, value);
  }

  /** Writes a count or an amount. {@code Long.MIN_VALUE} stands for null. */
  public void number(long value) {
    if (value == Long.MIN_VALUE) {
      columns[column++].addNull(repetition);
    } else {
      columns[column++].addLong(repetition, value);
    }
  }

  /** Writes a time, or null for {@link Times#NONE}. */
  public void time(long millis) {
    number(millis == Times.NONE ? Times.NONE : Math.multiplyExact(millis, 1000));
  }

  /** Writes the date of a time. The zone must be the same in every call. */
  public void date(long millis, ZoneId zone) {
    // Offsets are whole minutes, so one minute never spans two dates.
    if (Times.minuteOf(millis) != datedMinute) {
      datedMinute = Times.minuteOf(millis);
      date = (int) LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone).toEpochDay();
    }
    columns[column++].addInt(repetition, date);
  }

  public void sum(BigDecimal value) {
    columns[column++].addSum(repetition, value);
  }

  public void dimensions(Dimensions dimensions, int count) {
    for (int index = 0; index < count; index++) {
      text(dimensions.get(index));
    }
  }

  /** Writes a list or a map, each of whose elements fills {@code width} columns. */
  public <E> void repeated(Collection<E> elements, int width, Consumer<E> element) {
    int first = column;
    for (E value : elements) {
      column = first;
      element.accept(value);
      repetition = 1;
    }
    repetition = 0;
    while (column < first + width) {
      columns[column++].addEmptyList();
    }
  }
}
