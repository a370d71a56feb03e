package io.paylake.common.text;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import java.io.PrintWriter;
import java.util.Map;

/** The table with which a command ends: what became of each input's rows. */
public final class CountsTable {
  private CountsTable() {}

  public static void print(PrintWriter out, Map<Input, Counts> inputs) {
    table(inputs).print(out);
  }

  public static TextTable table(Map<Input, Counts> inputs) {
    var table =
        new TextTable(
            "input", "read", "stored", "late", "duplicate", "filtered", "rejected", "open");
    for (Input input : Input.values()) {
      Counts counts = inputs.getOrDefault(input, Counts.ZERO);
      table.row(
          input.label(),
          counts.read(),
          counts.stored(),
          counts.late(),
          counts.duplicates(),
          counts.filtered(),
          counts.rejected(),
          counts.open());
    }
    return table;
  }
}
