package io.paylake.formats;

import io.paylake.formats.row.Value;
import java.util.List;
import java.util.stream.Stream;

/**
 * Notices the rows that an export adds below an order for its further items. Such a row leaves the
 * order's amount blank. It has the order's id and time, or leaves those blank too.
 */
final class LineItems {
  private final Value[] key;
  private final Value[] amounts;
  private final Value[] orderKey;
  private final int idParts;
  private boolean afterOrder;
  private boolean orderHasAmount;

  /** Takes the slots of the id's fields, the time's and the amount's. */
  LineItems(List<Value> id, List<Value> time, List<Value> amount) {
    this.key = Stream.concat(id.stream(), time.stream()).toArray(Value[]::new);
    this.amounts = amount.toArray(Value[]::new);
    this.orderKey = Stream.generate(() -> new Value("")).limit(key.length).toArray(Value[]::new);
    this.idParts = id.size();
  }

  /** Takes the row in the slots, and returns whether it continues the order above it. */
  boolean isItem() {
    boolean hasAmount = anyValue(amounts, 0, amounts.length);
    if (afterOrder && !hasAmount && continuesOrder()) {
      return true;
    }
    afterOrder = anyValue(key, 0, idParts);
    orderHasAmount = hasAmount;
    for (int index = 0; index < key.length; index++) {
      orderKey[index].set(key[index]);
    }
    return false;
  }

  private boolean continuesOrder() {
    boolean hasTime = anyValue(key, idParts, key.length);
    for (int index = 0; index < key.length; index++) {
      if (!key[index].isMissing() && !key[index].is(orderKey[index].toString())) {
        return false;
      }
    }
    return orderHasAmount || !hasTime;
  }

  private static boolean anyValue(Value[] values, int from, int to) {
    for (int index = from; index < to; index++) {
      if (!values[index].isMissing()) {
        return true;
      }
    }
    return false;
  }
}
