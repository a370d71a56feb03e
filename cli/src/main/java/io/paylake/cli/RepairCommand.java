package io.paylake.cli;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.text.ProgressLine;
import io.paylake.reconcile.Reconciler;
import io.paylake.runtime.Repairs;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** A command that changes or copies a warehouse, and shows the step at hand while it does. */
abstract class RepairCommand extends ConfiguredCommand {
  private static final long TICK_MILLIS = 200;

  abstract void repair(Repairs repairs, Config config) throws Exception;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Showing progress cannot fail.
  public final Integer call() throws Exception {
    Config config = loadConfig();
    long startedAt = System.currentTimeMillis();
    var step = new AtomicReference<>("starting");
    ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor();
    try (var progress = new ProgressLine(err())) {
      ticks.scheduleAtFixedRate(
          () ->
              progress.update(
                  "%s (%d s)"
                      .formatted(
                          step.get(), (System.currentTimeMillis() - startedAt) / Times.SECOND)),
          TICK_MILLIS,
          TICK_MILLIS,
          TimeUnit.MILLISECONDS);
      var listener =
          new Reconciler.Listener(
              report -> {
                progress.close();
                RepairText.print(report, config.timeZone(), out());
              },
              this::say,
              step::set);
      repair(new Repairs(config, listener), config);
    } finally {
      ticks.shutdownNow();
    }
    return 0;
  }

  /** Prints a line in the place of the one that shows progress. */
  final void say(String line) {
    err().print(ProgressLine.erase());
    err().flush();
    out().println(line);
  }
}
