package io.paylake.cli.stream;

import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/**
 * Turns the first Ctrl-C or SIGTERM into a request to stop; the second ends the process. A shutdown
 * hook would not do: Flink's own hooks run beside it, and delete the state that is to be saved.
 */
public final class StopSignal implements AutoCloseable {
  private final Map<Signal, SignalHandler> replaced = new HashMap<>();
  private volatile boolean requested;

  private StopSignal() {}

  public static StopSignal install(PrintWriter err) {
    var stop = new StopSignal();
    synchronized (stop) {
      for (String name : List.of("INT", "TERM")) {
        var signal = new Signal(name);
        stop.replaced.put(signal, Signal.handle(signal, received -> stop.request(err)));
      }
    }
    return stop;
  }

  private void request(PrintWriter err) {
    close();
    err.println("\nStopping with a final commit. Ctrl-C again quits at once, and loses nothing.");
    requested = true;
  }

  public boolean requested() {
    return requested;
  }

  @Override
  public synchronized void close() {
    replaced.forEach(Signal::handle);
    replaced.clear();
  }
}
