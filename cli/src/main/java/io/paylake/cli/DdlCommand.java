package io.paylake.cli;

import io.paylake.cli.ddl.Ddl;
import io.paylake.cli.ddl.Script;
import io.paylake.warehouse.views.Dialect;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "ddl",
    description = "Print the SQL that attaches the warehouse to another engine, with the views.")
final class DdlCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Option(
      names = "--engine",
      required = true,
      paramLabel = "ENGINE",
      description = "flink, spark, trino or duckdb.")
  private Dialect engine;

  @Override
  public Integer call() {
    Script script = Ddl.of(config.load(), engine);
    spec.commandLine().getOut().print(script);
    script.warnings().forEach(spec.commandLine().getErr()::println);
    return 0;
  }
}
