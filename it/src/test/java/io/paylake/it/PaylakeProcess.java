package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.cli.JavaCommand;
import io.paylake.cli.Paylake;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs commands as the launcher would, each in a process of its own with these further environment
 * variables. The working directory is that of the configuration.
 */
public record PaylakeProcess(Pipeline pipeline, Map<String, String> environment) {
  public Process start(Object... arguments) throws IOException {
    List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1"));
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("paylake."))
        .forEach(name -> options.add("-D" + name + "=" + System.getProperty(name)));
    String classPath = System.getProperty("java.class.path");
    if (environment.containsKey("PAYLAKE_CLASSPATH")) {
      classPath += File.pathSeparator + environment.get("PAYLAKE_CLASSPATH");
    }
    List<String> words = Stream.of(arguments).map(Object::toString).toList();
    var builder =
        new ProcessBuilder(JavaCommand.of(classPath, options, Paylake.class.getName(), words));
    builder.environment().putAll(environment);
    builder.directory(pipeline.configFile().getParent().toFile());
    Process process =
        builder
            .redirectOutput(output("out").toFile())
            .redirectError(output("err").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return process;
  }

  public Cli.Result run(Object... arguments) throws IOException, InterruptedException {
    Process process = start(arguments);
    assertThat(process.waitFor(5, TimeUnit.MINUTES))
        .as("the end of %s", List.of(arguments))
        .isTrue();
    return new Cli.Result(
        process.exitValue(), Files.readString(output("out")), Files.readString(output("err")));
  }

  public Cli.Result ok(Object... arguments) throws IOException, InterruptedException {
    Cli.Result result = run(arguments);
    assertThat(result.status()).as("%s gave %s", List.of(arguments), result).isZero();
    return result;
  }

  /** Returns a query's rows as CSV, without the header. */
  public List<String> lines(String sql) throws IOException, InterruptedException {
    return ok("query", "--format", "csv", sql).out().lines().skip(1).toList();
  }

  private Path output(String stream) {
    return pipeline.configFile().resolveSibling("process." + stream);
  }
}
