package io.paylake.cli;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.Explanation;
import io.paylake.common.CompositeId;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Tells why one order has the verdict that it has.")
final class ExplainCommand extends ConfiguredCommand {

  @Parameters(
      paramLabel = "ORDER_ID",
      arity = "1..*",
      description = "The order's id as it is stored, or each part of a composite id.")
  private List<String> orderId = new ArrayList<>();

  @Override
  public Integer call() {
    try (Database database = Database.open(loadConfig())) {
      new Explanation(database, CompositeId.of(orderId), out()).print();
    }
    return 0;
  }
}
