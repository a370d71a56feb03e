package io.paylake.cli;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.analytics.ddl.Ddl;
import io.paylake.analytics.ddl.Script;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.views.Dialect;
import java.net.URI;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--dashboard",
      arity = "0..1",
      fallbackValue = "http://127.0.0.1:" + Dashboard.USUAL_PORT,
      paramLabel = "URL",
      description =
          "Read through the catalog that \"paylake dashboard\" serves (default: ${FALLBACK-VALUE}).")
  private @Nullable URI dashboard;

  @Override
  public Integer call() {
    if (dashboard != null && !dashboard.toString().matches("https?://[^@?#]+")) {
      throw new ConfigException(
          "--dashboard must look like " + Dashboard.USUAL_ADDRESS + ", with no user or password.");
    }
    Script script = Ddl.of(loadConfig(), engine, dashboard);
    out().print(script);
    script.warnings().forEach(err()::println);
    return 0;
  }
}
