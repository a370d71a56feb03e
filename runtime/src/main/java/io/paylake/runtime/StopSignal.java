package io.paylake.runtime;

import java.io.PrintWriter;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the first Ctrl-C or SIGTERM into a request to stop; the second ends the process. A shutdown
 * hook would not do: Flink's own hooks run beside it, and delete the state that is to be saved.
 *
 * <p>The JDK exports {@code sun.misc.Signal} for this, but the compiler warns wherever it is named,
 * and that warning cannot be suppressed. So it is reached by reflection.
 */
public final class StopSignal implements AutoCloseable {
  private static final String SIGNAL = "sun.misc.Signal";
  private static final String HANDLER = "sun.misc.SignalHandler";

  private final Map<String, Object> replaced = new HashMap<>();
  private volatile boolean requested;

  private StopSignal() {}

  public static StopSignal install(PrintWriter err) {
    var stop = new StopSignal();
    Object handler = handlerThatRuns(() -> stop.request(err));
    synchronized (stop) {
      for (String name : List.of("INT", "TERM")) {
        stop.replaced.put(name, handle(name, handler));
      }
    }
    return stop;
  }

  private void request(PrintWriter err) {
    close();
    err.println("\nStopping with a final commit. Ctrl-C again quits at once, as a crash would.");
    requested = true;
  }

  public boolean requested() {
    return requested;
  }

  @Override
  public synchronized void close() {
    replaced.forEach(StopSignal::handle);
    replaced.clear();
  }

  private static Object handlerThatRuns(Runnable action) {
    try {
      var run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      return MethodHandleProxies.asInterfaceInstance(
          Class.forName(HANDLER), MethodHandles.dropArguments(run, 0, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot handle signals.", e);
    }
  }

  /** Sets a signal's handler, and returns the one before. */
  private static Object handle(String name, Object handler) {
    try {
      Class<?> signal = Class.forName(SIGNAL);
      return signal
          .getMethod("handle", signal, Class.forName(HANDLER))
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot handle SIG" + name + ".", e);
    }
  }
}
