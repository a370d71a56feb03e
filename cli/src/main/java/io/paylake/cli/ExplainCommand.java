package io.paylake.cli;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.Explanation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Tells why one order has the verdict that it has.")
final class ExplainCommand extends ConfiguredCommand {

  @Parameters(paramLabel = "ORDER_ID", description = "The order's id, exactly as it is stored.")
  private String orderId = "";

  @Override
  public Integer call() {
    try (Database database = Database.open(loadConfig())) {
      new Explanation(database, orderId, out()).print();
    }
    return 0;
  }
}
