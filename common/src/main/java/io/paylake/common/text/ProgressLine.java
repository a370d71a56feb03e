package io.paylake.common.text;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/**
 * Shows what a command is doing: one line rewritten on a terminal, a line now and then elsewhere.
 */
public final class ProgressLine implements AutoCloseable {
  /** Java 17 cannot tell whether stderr is a terminal, so the launcher says how wide it is. */
  private static final int COLUMNS = Integer.getInteger("paylake.terminal.columns", 0);

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(COLUMNS > 0 ? 100 : 10_000);

  private final PrintWriter err;
  private long shownAt = System.nanoTime();
  private String shown = "";
  private boolean closed;

  public ProgressLine(PrintWriter err) {
    this.err = err;
  }

  /** Returns whether stderr goes to a person, and not to a file or a pipe. */
  public static boolean isOnTerminal() {
    return COLUMNS > 0;
  }

  /** Returns what to print before other text, so that it does not follow a progress line. */
  public static String erase() {
    return COLUMNS > 0 ? "\r\u001b[K" : "";
  }

  /** Offers the newest state. It may be called often: most calls print nothing. */
  public synchronized void update(String text) {
    long now = System.nanoTime();
    if (closed || now - shownAt < PAUSE_NANOS) {
      return;
    }
    if (COLUMNS > 0) {
      err.print(erase() + text.substring(0, Math.min(text.length(), COLUMNS - 1)));
    } else if (!text.equals(shown)) {
      err.println(text);
    }
    err.flush();
    shown = text;
    shownAt = now;
  }

  /** Removes the line from a terminal. */
  @Override
  public synchronized void close() {
    closed = true;
    err.print(erase());
    err.flush();
  }
}
