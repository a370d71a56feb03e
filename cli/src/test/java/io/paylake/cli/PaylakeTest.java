package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class PaylakeTest {
  private final StringWriter text = new StringWriter();
  private final PrintWriter err = new PrintWriter(text);

  @TempDir Path folder;

  private final StringWriter out = new StringWriter();

  @Test
  void helpGoesToStdout() {
    assertThat(Paylake.execute(new PrintWriter(out), err, "--help")).isZero();
    assertThat(out.toString()).startsWith("Usage: paylake");
  }

  @Test
  void wrongUsageExitsWithTwo() {
    assertThat(Paylake.execute(new PrintWriter(out), err)).isEqualTo(2);
    assertThat(Paylake.execute(new PrintWriter(out), err, "hepl")).isEqualTo(2);
    assertThat(text.toString()).contains("hepl", "paylake --help");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void aWrappedFailureIsPrintedAsItsMessageAlone() {
    try (Logs logs = Logs.open(err)) {
      var failures = new Failures(err, logs);
      assertThat(failures.report(new RuntimeException(new PaylakeException("Full.")))).isOne();
      assertThat(failures.report(new RuntimeException(new ConfigException("Typo.")))).isEqualTo(2);
    }
    assertThat(text.toString().lines()).containsExactly("Full.", "Typo.");
  }

  @Test
  void anUnexpectedFailureNamesTheLogThatHasItsTrace() {
    Path log = folder.resolve("logs/run.0.log");
    try (Logs logs = Logs.open(err)) {
      logs.keepIn(folder, "run");
      new Failures(err, logs).report(new RuntimeException(new IllegalStateException("odd\nmore")));
    }
    assertThat(text.toString().lines())
        .containsExactly(
            "paylake failed: java.lang.IllegalStateException: odd", "Details are in " + log);
    assertThat(log).content().contains("at io.paylake.cli.PaylakeTest");
  }

  @Test
  void onlyOwnWarningsReachStderrAndLoggingCreatesNoWarehouse() throws Exception {
    Path warehouse = folder.resolve("100%");
    try (Logs logs = Logs.open(err)) {
      logs.keepIn(warehouse, "run");
      LoggerFactory.getLogger("org.apache.flink").warn("library noise");
      assertThat(warehouse).doesNotExist();
      Files.createDirectory(warehouse);
      LoggerFactory.getLogger("io.paylake.join").warn("two\nlines");
    }
    assertThat(text.toString().lines()).containsExactly("warning: two lines");
    assertThat(warehouse.resolve("logs/run.0.log")).content().contains("library noise", "two");
  }
}
