package io.paylake.cli;

import io.paylake.common.PaylakeException;
import io.paylake.common.text.ProgressLine;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Does the demo's work behind a progress line that shows the time passing. */
record DemoSteps(PrintWriter err) {
  private static final long TICK_MILLIS = 250;

  <T> T perform(String activity, Supplier<T> work) {
    long start = System.nanoTime();
    var timer = new Timer("demo-progress", true);
    try (var progress = new ProgressLine(err)) {
      timer.schedule(
          new TimerTask() {
            @Override
            public void run() {
              long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
              progress.update(activity + " (" + seconds + " s)");
            }
          },
          0,
          TICK_MILLIS);
      return work.get();
    } finally {
      timer.cancel();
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
