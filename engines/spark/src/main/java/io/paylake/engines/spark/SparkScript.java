package io.paylake.engines.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Runs a script, and writes the rows of all its queries to a file, joined by commas. */
public final class SparkScript {
  private SparkScript() {}

  public static void main(String[] args) throws IOException {
    String script = Files.readString(Path.of(args[0])).replaceAll("(?m)^--.*$", "");
    List<String> lines = new ArrayList<>();
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 1)
            .getOrCreate()) {
      for (String statement : script.strip().split(";\n|;$", 0)) {
        var rows = spark.sql(statement.strip()).collectAsList();
        if (statement.strip().startsWith("SELECT")) {
          rows.forEach(row -> lines.add(row.mkString(",")));
        }
      }
    }
    Files.write(Path.of(args[1]), lines);
  }
}
