package io.paylake.cli;

import io.paylake.cli.query.Database;
import io.paylake.cli.query.Explanation;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "explain", description = "Tells why one order has the verdict that it has.")
final class ExplainCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Parameters(paramLabel = "ORDER_ID", description = "The order's id, exactly as it is stored.")
  private String orderId = "";

  @Override
  public Integer call() {
    try (Database database = Database.open(config.load())) {
      new Explanation(database, orderId, spec.commandLine().getOut()).print();
    }
    return 0;
  }
}
