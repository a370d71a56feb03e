package io.paylake.cli;

import io.paylake.analytics.ddl.Ddl;
import io.paylake.analytics.ddl.Script;
import io.paylake.warehouse.views.Dialect;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "ddl",
    description = "Print the SQL that attaches the warehouse to another engine, with the views.")
final class DdlCommand extends ConfiguredCommand {

  @Option(
      names = "--engine",
      required = true,
      paramLabel = "ENGINE",
      description = "flink, spark, trino or duckdb.")
  private Dialect engine;

  @Override
  public Integer call() {
    Script script = Ddl.of(loadConfig(), engine);
    out().print(script);
    script.warnings().forEach(err()::println);
    return 0;
  }
}
