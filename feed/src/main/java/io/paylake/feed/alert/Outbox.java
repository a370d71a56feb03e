package io.paylake.feed.alert;

import com.google.common.util.concurrent.Uninterruptibles;
import io.paylake.feed.alert.Webhook.Answer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the journal and sends the messages, in order and on a thread of its own, so that no caller
 * waits for the disk or the webhook. A message stays in the journal until the webhook has taken it.
 */
final class Outbox implements Announcer.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  static final int MOST_UNSENT = 100;
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final Duration CLOSING_TIME = Duration.ofSeconds(2);
  private static final int FAILURES_PER_WARNING = 10;

  private final AlertJournal journal;
  private final Webhook webhook;
  private final Function<Incident, String> bodies;
  private final Duration firstPause;
  private final ScheduledThreadPoolExecutor sender;

  // Guarded by this, which is never held while waiting for the disk or the webhook.
  private final Deque<Incident> unsent;
  private List<Incident> open;
  private long time;
  private boolean caughtUp;
  private boolean scheduled;

  // Only the sender uses these, until it has ended.
  private AlertJournal.Entry written;
  private int failures;

  /**
   * Goes on from an entry, which it writes anew unless it is empty.
   *
   * @param firstPause the time until the first retry, which then doubles
   */
  Outbox(
      AlertJournal journal,
      AlertJournal.Entry start,
      Webhook webhook,
      Function<Incident, String> bodies,
      Duration firstPause) {
    this.journal = journal;
    this.webhook = webhook;
    this.bodies = bodies;
    this.firstPause = firstPause;
    this.unsent = new ArrayDeque<>(start.unsent());
    this.open = start.open();
    this.time = start.time();
    this.written = AlertJournal.Entry.EMPTY;
    this.sender =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              var thread = new Thread(task, "paylake-alerts");
              thread.setDaemon(true);
              return thread;
            });
    sender.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    sender.execute(this::save);
  }

  @Override
  public synchronized void announce(long at, List<Incident> news, List<Incident> nowOpen) {
    time = at;
    open = nowOpen;
    unsent.addAll(news);
    while (unsent.size() > MOST_UNSENT) {
      LOG.warn("Too many alerts wait for alerts.webhook, so {} is dropped.", unsent.remove().id());
    }
    sender.execute(this::save);
    sendSoon();
  }

  @Override
  public synchronized void caughtUp() {
    caughtUp = true;
    sendSoon();
  }

  private synchronized void sendSoon() {
    if (caughtUp && !scheduled && !unsent.isEmpty()) {
      scheduled = true;
      sender.execute(this::sendAll);
    }
  }

  synchronized int unsent() {
    return unsent.size();
  }

  synchronized int open() {
    return open.size();
  }

  private synchronized @Nullable Incident next() {
    scheduled = !unsent.isEmpty();
    return unsent.peek();
  }

  private synchronized void sent(Incident message) {
    unsent.remove(message);
  }

  private synchronized AlertJournal.Entry entry() {
    return new AlertJournal.Entry(time, open, List.copyOf(unsent));
  }

  private void sendAll() {
    try {
      for (Incident message = next(); message != null; message = next()) {
        save();
        Answer answer = webhook.post(bodies.apply(message));
        if (answer instanceof Answer.Failed failed) {
          retry(failed);
          return;
        }
        if (answer instanceof Answer.Refused refused) {
          LOG.warn(
              "alerts.webhook refused the alert {} (HTTP {}). It must take Slack's JSON.",
              message.id(),
              refused.status());
        } else if (failures > 0) {
          LOG.warn("alerts.webhook takes alerts again.");
        }
        failures = 0;
        sent(message);
        save();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      retry(new Answer.Failed(e.getClass().getSimpleName(), Duration.ZERO));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
  private void retry(Answer.Failed failed) {
    if (failures % FAILURES_PER_WARNING == 0) {
      LOG.warn("alerts.webhook did not take an alert ({}). Trying again.", failed.reason());
    }
    long backOff =
        Math.min(firstPause.toMillis() << Math.min(failures++, 20), LONGEST_PAUSE.toMillis());
    try {
      long pause = Math.max(backOff, failed.retryAfter().toMillis());
      sender.schedule(this::sendAll, pause, TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException e) {
      LOG.debug("The stream is stopping, and its next start sends the alert.", e);
    }
  }

  private void save() {
    AlertJournal.Entry entry = entry();
    try {
      if (!entry.equals(written)) {
        journal.write(entry);
        written = entry;
      }
    } catch (IOException e) {
      LOG.warn(
          "The alerts' journal cannot be written ({}). A restart may repeat one.", e.toString());
    }
  }

  /** Gives a request that is under way a moment to finish, or the next start would repeat it. */
  @Override
  public void close() {
    sender.execute(this::save);
    sender.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(sender, CLOSING_TIME)) {
      sender.shutdownNow();
      if (Uninterruptibles.awaitTerminationUninterruptibly(sender, CLOSING_TIME)) {
        save();
      }
    }
  }
}
