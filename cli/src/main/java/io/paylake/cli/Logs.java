package io.paylake.cli;

import io.paylake.common.text.ProgressLine;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One command's log. Records go to a rotating file in the warehouse's {@code logs} folder, and
 * paylake's own warnings to stderr too. Logging never creates a warehouse: until one exists, the
 * newest records wait in memory.
 */
public final class Logs extends Handler implements AutoCloseable {
  private static final String OWN = "io.paylake";
  private static final long FILE_BYTES = 10 << 20;
  private static final int FILES = 5;
  private static final int MOST_WAITING = 1000;

  /** Libraries log only warnings, except these. The list keeps them from being collected. */
  private static final List<Logger> INFORMATIVE =
      Stream.of(
              OWN,
              "org.apache.flink.runtime.executiongraph",
              "org.apache.flink.runtime.jobmaster.JobMaster",
              "org.apache.flink.runtime.checkpoint.CheckpointCoordinator")
          .map(Logger::getLogger)
          .toList();

  static {
    LogManager.getLogManager().reset();
    Logger.getLogger("").setLevel(Level.WARNING);
    INFORMATIVE.forEach(logger -> logger.setLevel(Level.INFO));
  }

  private final PrintWriter err;
  private final Deque<LogRecord> waiting = new ArrayDeque<>();
  private String name = "paylake";
  private @Nullable Path warehouse;
  private @Nullable Path folder;
  private @Nullable FileHandler file;

  private Logs(PrintWriter err) {
    this.err = err;
  }

  public static Logs open(PrintWriter err) {
    var logs = new Logs(err);
    Logger.getLogger("").addHandler(logs);
    return logs;
  }

  /** Writes to {@code logs/<command>.0.log} in this warehouse, as soon as it exists. */
  public synchronized void keepIn(Path warehouse, String command) {
    this.warehouse = warehouse;
    this.name = command;
  }

  /** Logs the failure that ends the command, without printing it. */
  public void record(Throwable failure) {
    var record = new LogRecord(Level.SEVERE, "The command failed.");
    record.setLoggerName(OWN);
    record.setThrown(failure);
    store(record);
  }

  /** Returns the file that holds the log so far: a temporary one if there is no warehouse. */
  public synchronized Optional<Path> save() {
    try {
      Path kept = folder != null ? folder : openIn(Files.createTempDirectory("paylake-logs"));
      // A second process with the same command gets a suffix, which FileHandler does not tell.
      try (Stream<Path> files = Files.list(kept)) {
        return files
            .filter(path -> path.getFileName().toString().matches(name + "\\.0\\.log(\\.\\d+)?"))
            .max(Comparator.comparingLong(path -> path.toFile().lastModified()));
      }
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getLevel().intValue() >= Level.WARNING.intValue()
        && String.valueOf(record.getLoggerName()).startsWith(OWN)) {
      String message = String.valueOf(record.getMessage()).replaceAll("\\s*\\R\\s*", " ");
      err.println(ProgressLine.erase() + "warning: " + message);
    }
    store(record);
  }

  private synchronized void store(LogRecord record) {
    if (file == null && warehouse != null && Files.isDirectory(warehouse)) {
      try {
        openIn(warehouse.resolve("logs"));
      } catch (IOException e) {
        // Reading a warehouse needs no right to write to it.
        warehouse = null;
      }
    }
    if (file != null) {
      file.publish(record);
      return;
    }
    if (waiting.size() == MOST_WAITING) {
      waiting.removeFirst();
    }
    waiting.addLast(record);
  }

  private Path openIn(Path logs) throws IOException {
    Files.createDirectories(logs);
    String pattern = logs.resolve(name).toString().replace("%", "%%") + ".%g.log";
    var opened = new FileHandler(pattern, FILE_BYTES, FILES, true);
    opened.setEncoding("UTF-8");
    opened.setFormatter(new LineFormatter());
    opened.setErrorManager(new Silence());
    waiting.forEach(opened::publish);
    waiting.clear();
    file = opened;
    folder = logs;
    return logs;
  }

  @Override
  public void flush() {} // FileHandler flushes each record.

  @Override
  public synchronized void close() {
    Logger.getLogger("").removeHandler(this);
    if (file != null) {
      file.close();
    }
  }

  /** A full disk is told by the work that it holds up, not by a stack trace from the log. */
  private static final class Silence extends ErrorManager {
    @Override
    public synchronized void error(String message, Exception failure, int code) {}
  }

  private static final class LineFormatter extends Formatter {
    @Override
    public String format(LogRecord record) {
      var text = new StringWriter();
      var out = new PrintWriter(text);
      out.printf(
          "%s %s %s: %s%n",
          record.getInstant(), record.getLevel(), record.getLoggerName(), formatMessage(record));
      if (record.getThrown() != null) {
        record.getThrown().printStackTrace(out);
      }
      return text.toString();
    }
  }
}
