package io.paylake.formats;

import io.paylake.formats.row.Value;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Notices the rows that an export adds below an order for its further items. Such a row leaves the
 * order's amount blank, and repeats the order's other fields or leaves those blank too.
 */
final class LineItems {
  private final Value[] id;
  private final Value[] time;
  private final Value[] amount;
  private final Value[] fields;
  private final Value[] ofOrder;
  private boolean afterOrder;
  private boolean orderHasAmount;

  /**
   * Takes the slots of the id's fields, the time's and the amount's, and of the others that belong
   * to the whole order.
   */
  LineItems(List<Value> id, List<Value> time, List<Value> amount, List<Value> others) {
    this.id = id.toArray(Value[]::new);
    this.time = time.toArray(Value[]::new);
    this.amount = amount.toArray(Value[]::new);
    this.fields = Stream.of(id, time, others).flatMap(List::stream).toArray(Value[]::new);
    this.ofOrder = Stream.generate(() -> new Value("")).limit(fields.length).toArray(Value[]::new);
  }

  /** Takes the row in the slots, and returns whether it continues the order above it. */
  boolean isItem() {
    boolean hasAmount = anyValue(amount);
    if (afterOrder && !hasAmount && (orderHasAmount || !anyValue(time)) && agreesWithOrder()) {
      return true;
    }
    afterOrder = anyValue(id);
    orderHasAmount = hasAmount;
    for (int index = 0; index < fields.length; index++) {
      ofOrder[index].set(fields[index]);
    }
    return false;
  }

  private boolean agreesWithOrder() {
    return IntStream.range(0, fields.length)
        .allMatch(
            index -> fields[index].isMissing() || fields[index].is(ofOrder[index].toString()));
  }

  private static boolean anyValue(Value[] values) {
    for (Value value : values) {
      if (!value.isMissing()) {
        return true;
      }
    }
    return false;
  }
}
