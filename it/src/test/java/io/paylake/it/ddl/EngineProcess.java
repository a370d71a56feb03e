package io.paylake.it.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.warehouse.views.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Spark or Flink SQL in a process of its own, on the class path that {@code .ci/engines} has built.
 */
record EngineProcess(Dialect engine, Path folder) {
  /** Returns the rows of the script's queries. */
  List<String> run(String script, String... javaOptions) throws Exception {
    String name = engine.name().toLowerCase(Locale.ROOT);
    Path built = Path.of("../engines", name, "target").toAbsolutePath();
    String main = engine == Dialect.SPARK ? "spark.SparkScript" : "flink.FlinkScript";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    Stream.of("java.util", "java.lang", "java.lang.invoke", "java.nio", "sun.nio.ch")
        .forEach(opened -> command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
    command.add("--add-opens=java.base/sun.util.calendar=ALL-UNNAMED");
    command.addAll(List.of(javaOptions));
    command.add("-cp");
    command.add(built.resolve("classes") + ":" + Files.readString(built.resolve("classpath")));
    command.addAll(List.of("io.paylake.engines." + main, "script.sql", "rows"));
    Files.writeString(folder.resolve("script.sql"), script);
    Path log = folder.resolve("engine.log");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean succeeded = process.waitFor(10, TimeUnit.MINUTES) && process.exitValue() == 0;
      assertThat(succeeded).as(Files.readString(log)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readAllLines(folder.resolve("rows"));
  }
}
