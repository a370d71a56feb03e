package io.paylake.feed.publish;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.LiveConfig;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Upserts messages in batches, on one connection and a thread of its own, so that a slow database
 * does not delay Kafka until the queue is full. The queue keeps only each key's last message.
 */
final class JdbcFeedSink implements FeedSink {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcFeedSink.class);
  private static final int BATCH_ROWS = 2_000;
  private static final int QUEUE_ROWS = 100_000;
  private static final long PATIENCE_MILLIS = 120_000;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  private final LiveConfig.Jdbc jdbc;
  private final Thread writer = new Thread(this::writeAll, "live-jdbc");
  private final Map<String, FeedMessage> queue = new LinkedHashMap<>();
  private boolean writing;
  private @Nullable RuntimeException failure;

  /** The writer's alone, from the first message on. */
  private @Nullable JdbcTables tables;

  JdbcFeedSink(LiveConfig.Jdbc jdbc, Set<MessageKind> kinds) {
    this.jdbc = jdbc;
    try {
      connected().createMissing(kinds);
    } catch (SQLException e) {
      disconnect();
      throw failure(jdbc, e);
    }
    writer.setDaemon(true);
    writer.start();
  }

  static void probe(LiveConfig.Jdbc jdbc) {
    try {
      new JdbcTables(jdbc).close();
    } catch (SQLException e) {
      throw failure(jdbc, e);
    }
  }

  @Override
  public synchronized void send(FeedMessage message) {
    check();
    while (queue.size() >= QUEUE_ROWS) {
      awaitWriter();
    }
    queue.put(message.key(), message);
    notifyAll();
  }

  @Override
  public synchronized void flush() {
    check();
    while (writing || !queue.isEmpty()) {
      awaitWriter();
    }
  }

  @Override
  public synchronized void recall(long since, FeedWriter.Memory memory) {
    try {
      connected().recall(since, memory);
    } catch (SQLException e) {
      throw failure(jdbc, e);
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The callers loop.
  private synchronized void awaitWriter() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PaylakeException("Interrupted while waiting for " + jdbc, e);
    }
    check();
  }

  private void check() {
    if (failure != null) {
      throw failure;
    }
  }

  private void writeAll() {
    try {
      while (true) {
        write(nextBatch());
      }
    } catch (InterruptedException closed) {
      fail(new IllegalStateException("The feed is closed."));
    } catch (RuntimeException e) {
      fail(e);
    } finally {
      disconnect();
    }
  }

  private synchronized void fail(RuntimeException cause) {
    failure = cause;
    notifyAll();
  }

  private synchronized List<FeedMessage> nextBatch() throws InterruptedException {
    writing = false;
    notifyAll();
    while (queue.isEmpty()) {
      wait();
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    writing = true;
    List<FeedMessage> batch = new ArrayList<>();
    for (var next = queue.values().iterator(); next.hasNext() && batch.size() < BATCH_ROWS; ) {
      batch.add(next.next());
      next.remove();
    }
    return batch;
  }

  private void write(List<FeedMessage> batch) throws InterruptedException {
    long giveUpAt = System.currentTimeMillis() + PATIENCE_MILLIS;
    for (long pause = 50; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        connected().upsert(batch);
        return;
      } catch (SQLException e) {
        disconnect();
        if (!Outages.canHeal(e) || System.currentTimeMillis() > giveUpAt) {
          throw failure(jdbc, e);
        }
        LOG.warn(
            "live.jdbc: {} did not take a batch, which is tried again: {}", jdbc, reason(jdbc, e));
        Thread.sleep(pause);
      }
    }
  }

  private JdbcTables connected() throws SQLException {
    if (tables == null) {
      tables = new JdbcTables(jdbc);
    }
    return tables;
  }

  private void disconnect() {
    IOUtils.closeQuietly(tables);
    tables = null;
  }

  /** It has no cause, since a driver's exceptions may quote the whole URL. */
  private static PaylakeException failure(LiveConfig.Jdbc jdbc, SQLException cause) {
    return Outages.withoutCause(
        ("live.jdbc: %s cannot be used: %s%nCheck the URL, the user and password, and the user's"
                + " rights on the tables %s*.")
            .formatted(jdbc, reason(jdbc, cause), jdbc.tablePrefix()),
        cause);
  }

  private static String reason(LiveConfig.Jdbc jdbc, SQLException failure) {
    SQLException first = failure.getNextException() == null ? failure : failure.getNextException();
    return String.valueOf(first.getMessage()).replace(jdbc.url(), jdbc.toString());
  }

  /** Waits for a batch that is under way, so that it cannot overwrite what a restart writes. */
  @Override
  public void close() {
    writer.interrupt();
    try {
      writer.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
