package io.paylake.warehouse.table;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import io.paylake.common.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row's values, one call for each column, in the order of the layout. A column that was not
 * asked for, or that the file is too old to have, reads as absent.
 */
final class RowInput {
  private final @Nullable ColumnCursor[] cursors;
  private int column;

  RowInput(@Nullable ColumnCursor[] cursors) {
    this.cursors = cursors;
  }

  void startRow() {
    column = 0;
  }

  void skipRows(long rows) {
    for (ColumnCursor cursor : cursors) {
      if (cursor != null) {
        cursor.skipRows(rows);
      }
    }
  }

  @Nullable String optionalText() {
    return (String) object();
  }

  String text() {
    String value = optionalText();
    return value == null ? "" : value;
  }

  @Nullable ByteBuffer bytes() {
    return (ByteBuffer) object();
  }

  boolean flag() {
    ColumnCursor cursor = cursors[column++];
    return cursor != null && cursor.nextNumber() == 1;
  }

  /** Returns a count or an amount. {@code Long.MIN_VALUE} stands for null. */
  long number() {
    ColumnCursor cursor = cursors[column++];
    return cursor == null ? Long.MIN_VALUE : cursor.nextNumber();
  }

  /** Returns a count that older files lack, where it is zero. */
  long count() {
    return Math.max(0, number());
  }

  /** Returns a time, or {@link Times#NONE}. */
  long time() {
    long micros = number();
    return micros == Times.NONE ? Times.NONE : Math.floorDiv(micros, 1000);
  }

  BigDecimal sum() {
    return object() instanceof BigDecimal sum ? sum : Money.ZERO;
  }

  Dimensions dimensions(int count) {
    if (count == 0) {
      return Dimensions.NONE;
    }
    @Nullable String[] values = new String[count];
    for (int index = 0; index < count; index++) {
      values[index] = optionalText();
    }
    return Dimensions.of(values);
  }

  /** Passes over a column that follows from the others. */
  void skip() {
    ColumnCursor cursor = cursors[column++];
    if (cursor != null) {
      cursor.skip();
    }
  }

  /** Passes over the rest of a row that holds no list. */
  void skipRest() {
    while (column < cursors.length) {
      skip();
    }
  }

  /** Reads a list, each of whose elements fills {@code width} columns. */
  <E> List<E> list(int width, Supplier<E> element) {
    int first = column;
    ColumnCursor cursor = cursors[first];
    if (cursor == null || cursor.atEmptyList()) {
      while (column < first + width) {
        skip();
      }
      return List.of();
    }
    List<E> values = new ArrayList<>();
    do {
      column = first;
      values.add(element.get());
    } while (cursor.continuesList());
    return values;
  }

  <K, V> Map<K, V> map(Supplier<K> key, Supplier<V> value) {
    Map<K, V> entries = new LinkedHashMap<>();
    list(2, () -> Map.entry(key.get(), value.get()))
        .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    return entries;
  }

  private @Nullable Object object() {
    ColumnCursor cursor = cursors[column++];
    return cursor == null ? null : cursor.nextObject();
  }
}
