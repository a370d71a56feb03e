package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.Database;
import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.RunOptions;
import io.paylake.runtime.RunSummary;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.TestInputs;
import io.paylake.shop.TestKafka;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Inputs on which a test runs commands and streams. */
public final class Pipeline extends TestInputs<Pipeline> {
  private Pipeline(Path folder) {
    super(folder);
  }

  private Pipeline(Path folder, TestKafka kafka, int partitions) {
    super(folder, kafka, partitions);
  }

  public static Pipeline onFiles(Path folder) {
    return new Pipeline(folder);
  }

  public static Pipeline onKafka(Path folder, TestKafka kafka, int partitions) {
    return new Pipeline(folder, kafka, partitions);
  }

  /** Runs a command with this configuration. */
  public Cli.Result run(Object... command) {
    return Cli.run(withConfig(command));
  }

  public Cli.Result ok(Object... command) {
    return Cli.ok(withConfig(command));
  }

  private Object[] withConfig(Object... command) {
    return Stream.concat(Stream.of(command), Stream.of("-c", configFile())).toArray();
  }

  /** Returns a query's rows, each with its values joined by commas. */
  public List<String> lines(String sql, Object... parameters) {
    try (var database = Database.openFor(config(), sql)) {
      return database.lines(sql, parameters);
    }
  }

  /** Waits until a query gives these rows. */
  public void await(String sql, String... expected) {
    Eventually.await(() -> assertThat(lines(sql)).as(sql).containsExactly(expected));
  }

  /** Starts the stream. Closing the result without {@link #stop} is a crash. */
  public StreamRun start() throws Exception {
    settings.putIfAbsent("checkpoints.interval", "400ms");
    return StreamRun.start(
        config(), RunOptions.of(RunMode.LIVE), null, new PrintWriter(new StringWriter()));
  }

  /** Stops a stream with its final commit. */
  public static RunSummary stop(StreamRun run) throws Exception {
    return run.await(() -> true);
  }
}
