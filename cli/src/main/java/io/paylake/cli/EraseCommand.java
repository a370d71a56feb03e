package io.paylake.cli;

import io.paylake.common.config.Config;
import io.paylake.common.text.TextTable;
import io.paylake.reconcile.repair.Erasure;
import io.paylake.runtime.Repairs;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "erase",
    description = {
      "Replace users' ids with pseudonyms in every file, for good. The figures stay.",
      "No earlier run can be undone afterwards."
    })
final class EraseCommand extends RepairCommand {
  @Option(
      names = "--user",
      paramLabel = "ID",
      required = true,
      arity = "1..*",
      description = "One or more ids, as orders.user_id has them.")
  List<String> users = new ArrayList<>();

  @Override
  void repair(Repairs repairs, Config config) {
    Erasure.Result result = repairs.erase(users);
    var table = new TextTable("table", "rows changed");
    result.rows().forEach((name, rows) -> table.row(name.label(), rows));
    say(table.toString());
    if (result.rows().values().stream().allMatch(rows -> rows == 0)) {
      say(
          "No row held such an id. If you expected some, compare the spelling with orders.user_id.");
    }
    say(
        "Erased in %s, and kept out from now on. Old snapshots deleted: %,d."
            .formatted(result.runId(), result.snapshots()));
  }
}
