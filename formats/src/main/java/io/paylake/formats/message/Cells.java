package io.paylake.formats.message;

import io.paylake.formats.row.Value;
import java.util.List;
import java.util.stream.IntStream;

/** One row of a table, in buffers that the next row may reuse. */
public interface Cells {
  /** Returns the number of cells up to the last that holds anything. */
  int filled();

  Value get(int index);

  default List<String> texts() {
    return IntStream.range(0, filled()).mapToObj(index -> get(index).readable()).toList();
  }
}
