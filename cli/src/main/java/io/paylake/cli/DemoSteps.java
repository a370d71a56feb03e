package io.paylake.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.paylake.common.PaylakeException;
import io.paylake.common.text.ProgressLine;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Does the demo's work behind a progress line that shows the time passing. */
record DemoSteps(PrintWriter err) {
  private static final long TICK_MILLIS = 250;

  @SuppressWarnings("FutureReturnValueIgnored") // A tick that fails loses only the progress line.
  <T> T perform(String activity, Supplier<T> work) {
    long start = System.nanoTime();
    var timer = Executors.newSingleThreadScheduledExecutor();
    try (var progress = new ProgressLine(err)) {
      Runnable tick =
          () ->
              progress.update(
                  activity + " (" + NANOSECONDS.toSeconds(System.nanoTime() - start) + " s)");
      timer.scheduleWithFixedDelay(tick, 0, TICK_MILLIS, MILLISECONDS);
      return work.get();
    } finally {
      timer.shutdown();
    }
  }

  /** Runs one of paylake's commands, and shows its output only if it fails. */
  void command(String activity, String... args) {
    var out = new StringWriter();
    var notes = new StringWriter();
    int status =
        perform(
            activity, () -> Paylake.execute(new PrintWriter(out), new PrintWriter(notes), args));
    if (status != 0) {
      throw new PaylakeException(
          "\"paylake %s\" failed:%n%s%s".formatted(String.join(" ", args), out, notes).strip());
    }
  }
}
