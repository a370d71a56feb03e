package io.paylake.bench.chaos;

import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A paylake process. It may be killed, but must never fail or hang of its own accord. */
record Child(Process process, Path output) {
  private static final long PATIENCE_SECONDS = 180;
  private static final long POLL_MILLIS = 10;
  private static final int KILLED = 128 + 9;

  static Child start(List<String> command, Path output) throws IOException {
    return new Child(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start(),
        output);
  }

  /** Waits for a condition, and returns false if the process ends well first. */
  boolean runsUntil(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!condition.getAsBoolean()) {
      if (!runsFor(POLL_MILLIS)) {
        return false;
      }
      if (System.nanoTime() - deadline > 0) {
        throw failure("got no further in " + PATIENCE_SECONDS + " s");
      }
    }
    return true;
  }

  /** Waits, and returns false if the process ends well first. */
  boolean runsFor(long millis) throws InterruptedException {
    if (!process.waitFor(millis, TimeUnit.MILLISECONDS)) {
      return true;
    }
    if (process.exitValue() != 0) {
      throw failure("exited with status " + process.exitValue());
    }
    return false;
  }

  void awaitSuccess() throws InterruptedException {
    runsUntil(() -> false);
  }

  /** Sends SIGKILL, and returns false if the process had already ended well. */
  boolean kill() throws InterruptedException {
    return process.destroyForcibly().waitFor() == KILLED || runsFor(0);
  }

  /** Sends SIGTERM, which must end the process well. */
  void stop() throws InterruptedException {
    process.destroy();
    awaitSuccess();
  }

  PaylakeException failure(String what) {
    return new PaylakeException("A process " + what + ". Its output is in " + output);
  }
}
