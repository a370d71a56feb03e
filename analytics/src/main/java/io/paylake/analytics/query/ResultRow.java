package io.paylake.analytics.query;

import io.paylake.common.Times;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a result. Times are {@link OffsetDateTime}s in the warehouse's time zone. */
public record ResultRow(List<String> columns, List<@Nullable Object> values) {

  public @Nullable Object get(String column) {
    int index = columns.indexOf(column);
    if (index < 0) {
      throw new IllegalArgumentException("No column " + column + " among " + columns);
    }
    return values.get(index);
  }

  /** Returns a whole number, or zero for null. */
  public long number(String column) {
    return get(column) == null ? 0 : decimal(column).longValueExact();
  }

  public BigDecimal decimal(String column) {
    return new BigDecimal(text(column));
  }

  public boolean flag(String column) {
    return Boolean.TRUE.equals(get(column));
  }

  /** Returns a time in epoch milliseconds, or {@link Times#NONE} for null. */
  public long time(String column) {
    return get(column) instanceof OffsetDateTime time
        ? time.toInstant().toEpochMilli()
        : Times.NONE;
  }

  /** Returns a value as it is printed. Null is empty. */
  public String text(String column) {
    return Values.text(get(column));
  }

  /** Returns this row with one more column. */
  ResultRow with(String column, String value) {
    List<String> names = new ArrayList<>(columns);
    List<@Nullable Object> cells = new ArrayList<>(values);
    names.add(column);
    cells.add(value);
    return new ResultRow(names, cells);
  }

  public List<String> texts() {
    List<String> texts = new ArrayList<>(values.size());
    values.forEach(value -> texts.add(Values.text(value)));
    return texts;
  }

  /** Returns the values that are not null, as in {@code order_id=o1 amount=10.0000}. */
  @Override
  public String toString() {
    List<String> pairs = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      if (values.get(index) != null) {
        pairs.add(columns.get(index) + "=" + Values.text(values.get(index)));
      }
    }
    return String.join(" ", pairs).replaceAll("\\p{Cc}", " ");
  }
}
