package io.paylake.engines.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;

/** Runs a script, and writes the rows of all its queries to a file, joined by commas. */
public final class FlinkScript {
  /** {@code SET} belongs to Flink's SQL client. Here the last value holds for the whole script. */
  private static final Pattern SET = Pattern.compile("(?m)^SET '(.*)' = '(.*)';$");

  private FlinkScript() {}

  public static void main(String[] args) throws IOException {
    String script = Files.readString(Path.of(args[0])).replaceAll("(?m)^--.*$", "");
    var settings = new Configuration();
    settings.setString("parallelism.default", "1");
    settings.setString("table.exec.iceberg.infer-source-parallelism", "false");
    for (String server : List.of("rest.bind-address", "jobmanager.bind-host")) {
      settings.setString(server, "127.0.0.1");
    }
    SET.matcher(script).results().forEach(set -> settings.setString(set.group(1), set.group(2)));
    TableEnvironment tables = TableEnvironment.create(settings);
    List<String> lines = new ArrayList<>();
    for (String statement : SET.matcher(script).replaceAll("").strip().split(";\n|;$", 0)) {
      var result = tables.executeSql(statement);
      if (statement.strip().startsWith("SELECT")) {
        result.collect().forEachRemaining(row -> lines.add(line(row)));
      }
    }
    Files.write(Path.of(args[1]), lines);
    // Iceberg's worker threads would keep the JVM alive.
    System.exit(0);
  }

  private static String line(Row row) {
    return IntStream.range(0, row.getArity())
        .mapToObj(index -> String.valueOf(row.getField(index)))
        .collect(Collectors.joining(","));
  }
}
