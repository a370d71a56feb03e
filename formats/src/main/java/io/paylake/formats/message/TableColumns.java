package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Value;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The named columns of a table, and the slots that want them. */
public final class TableColumns {
  private final String[] columns;
  private final Value[] slots;
  private final int[] positions;

  public TableColumns(List<String> columns, Row row) {
    this.columns = columns.toArray(String[]::new);
    columns.stream().filter(name -> !name.isEmpty()).forEach(row::find);
    slots = row.values().toArray(Value[]::new);
    positions =
        row.values().stream()
            .mapToInt(slot -> positionsOf(slot.path(), columns).stream().findFirst().orElse(-1))
            .toArray();
  }

  /**
   * Returns the columns with this name. Only if there is none, it looks again with no regard to
   * case, spaces, underscores and hyphens.
   */
  public static List<Integer> positionsOf(String name, List<String> columns) {
    boolean exact = columns.contains(name);
    String folded = exact ? name : fold(name);
    return IntStream.range(0, columns.size())
        .filter(i -> folded.equals(exact ? columns.get(i) : fold(columns.get(i))))
        .boxed()
        .toList();
  }

  private static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\s_-]", "");
  }

  /** Takes a row, which may leave out empty cells at its end. */
  public void read(Cells cells, Supplier<byte[]> raw, RowSink sink) throws BadRecord {
    int filled = cells.filled();
    if (filled == 0 || isHeader(cells, filled)) {
      sink.endOfTable();
      sink.skip();
      return;
    }
    if (filled > columns.length) {
      throw BadRecord.malformed(
          "The row has %d cells for %d columns. A value that holds the separator needs quotes."
              .formatted(filled, columns.length));
    }
    for (int i = 0; i < slots.length; i++) {
      if (positions[i] >= 0 && positions[i] < filled) {
        slots[i].set(cells.get(positions[i]));
      } else {
        slots[i].set(positions[i] < 0 ? Value.Kind.ABSENT : Value.Kind.NULL);
      }
    }
    sink.row(Change.NONE, raw);
  }

  /** Exports that were joined end to end repeat their header. */
  private boolean isHeader(Cells cells, int filled) {
    for (int i = 0; i < Math.max(filled, columns.length); i++) {
      if (i >= columns.length
          || !(i < filled ? cells.get(i).is(columns[i]) : columns[i].isEmpty())) {
        return false;
      }
    }
    return true;
  }
}
