package io.paylake.cli;

import io.paylake.analytics.query.OrderSelection;
import io.paylake.common.config.Config;
import io.paylake.runtime.Repairs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "delete",
    description = {
      "Remove orders and their payments, and correct the figures.",
      "A replay or a reload does not bring them back."
    })
final class DeleteCommand extends RepairCommand {
  @Mixin ClusterOption clusterOption;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      required = true,
      description = "A condition on the columns of orders, as in query.")
  String where = "";

  @Option(names = "--dry-run", description = "Show each day before and after, and change nothing.")
  boolean dryRun;

  @Override
  void repair(Repairs repairs, Config config) throws Exception {
    var selection = new OrderSelection(config, where);
    selection.check();
    if (!repairs.delete(clusterOption.address(), dryRun, selection::forEach)) {
      say(
          "No stored order matches, so nothing was deleted. An order is stored once its window has closed.");
    }
  }
}
