package io.paylake.common.text;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The table with which a command ends: what became of each input's rows. */
public final class CountsTable {

  private CountsTable() {}

  public static void print(PrintWriter out, Map<Input, Counts> inputs) {
    table(inputs).print(out);
  }

  /** Returns the table. It has columns for versions and deletes only if there were any. */
  public static TextTable table(Map<Input, Counts> inputs) {
    Map<String, ToLongFunction<Counts>> columns = new LinkedHashMap<>();
    columns.put("read", Counts::read);
    columns.put("stored", Counts::stored);
    columns.put("late", Counts::late);
    columns.put("duplicate", Counts::duplicates);
    columns.put("filtered", Counts::filtered);
    columns.put("rejected", Counts::rejected);
    columns.put("open", Counts::open);
    if (inputs.values().stream()
        .anyMatch(each -> each.superseded() + each.deferred() + each.deletes() > 0)) {
      columns.put("superseded", Counts::superseded);
      columns.put("deferred", Counts::deferred);
      columns.put("deletes", Counts::deletes);
    }
    var table =
        new TextTable(
            Stream.concat(Stream.of("input"), columns.keySet().stream()).toArray(String[]::new));
    for (Input input : Input.values()) {
      Counts counts = inputs.getOrDefault(input, Counts.ZERO);
      List<Object> cells = new ArrayList<>(List.of(input.label()));
      columns.values().forEach(column -> cells.add(column.applyAsLong(counts)));
      table.row(cells.toArray());
    }
    return table;
  }
}
