package io.paylake.feed.publish;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.config.Config;
import io.paylake.common.config.LiveConfig;
import io.paylake.feed.publish.FeedPublisher.AlertStatus;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the feed's messages, and sends each to every destination. It is meant for one thread. */
public final class FeedWriter implements FeedPublisher, AutoCloseable {
  private final List<FeedSink> sinks = new ArrayList<>();
  private final Settings settings;
  private final Set<MessageKind> kinds = EnumSet.allOf(MessageKind.class);
  private final long windowMillis;
  private @Nullable String run;
  private long sent;
  private ErasedUsers erased = ErasedUsers.NONE;

  /** Takes the keys whose last value may need to be taken back. */
  public interface Memory {
    void alerted(String orderId);

    void listed(long minute, String userId);
  }

  private FeedWriter(Config config) {
    this.settings = Settings.of(config);
    this.windowMillis = config.rules().windowMillis();
    if (!publishesAttempts(config)) {
      kinds.remove(MessageKind.ATTEMPT_METRICS);
    }
  }

  /**
   * Without {@code failed-when} every attempt would seem to succeed, and a database needs no table
   * for them.
   */
  public static boolean publishesAttempts(Config config) {
    return config.blocks(Input.PAYMENTS).stream()
        .anyMatch(block -> !block.mapping().setback().isEmpty());
  }

  /** Connects to the destinations, and creates the topic and the tables that are missing. */
  public static FeedWriter open(Config config) {
    LiveConfig live = requireNonNull(config.live());
    var feed = new FeedWriter(config);
    try {
      if (live.kafka() != null) {
        feed.sinks.add(new KafkaFeedSink(live.kafka()));
      }
      if (live.jdbc() != null) {
        feed.sinks.add(new JdbcFeedSink(live.jdbc(), feed.kinds));
      }
      return feed;
    } catch (RuntimeException e) {
      feed.close();
      throw e;
    }
  }

  /** Connects to the destinations and creates nothing. Fails as {@link #open} would. */
  public static void probe(LiveConfig live) {
    if (live.kafka() != null) {
      KafkaFeedSink.probe(live.kafka());
    }
    if (live.jdbc() != null) {
      JdbcFeedSink.probe(live.jdbc());
    }
  }

  /** Sends pseudonyms in the place of these users' ids from now on. */
  public FeedWriter hiding(ErasedUsers users) {
    erased = users;
    return this;
  }

  /** Names the batch run from which the following messages come. */
  public void reconciledBy(String runId) {
    run = runId;
  }

  @Override
  public void alert(Verdict verdict, AlertStatus status) {
    Order order = erased.hide(verdict).order();
    Outcome outcome = verdict.outcome();
    send(
        MessageKind.UNPAID_ALERTS,
        order.orderId(),
        Config.spelling(status),
        order.userId(),
        order.amount() == Money.ABSENT ? null : Money.toDecimal(order.amount()),
        order.currency(),
        named(Input.ORDERS, order.dimensions()),
        time(order.time()),
        time(order.time() + windowMillis),
        verdict.paidAmount(),
        verdict.paymentId(),
        time(verdict.payTime()),
        outcome == null ? null : outcome.label());
  }

  @Override
  public void user(long minute, String userId, long unpaidOrders, boolean isFinal) {
    send(MessageKind.UNPAID_BY_USER, time(minute), erased.hide(userId), unpaidOrders, isFinal);
  }

  @Override
  public void minute(Group group, Sums sums, @Nullable Long payingUsers) {
    send(
        MessageKind.ORDER_METRICS,
        time(group.minute()),
        group.currency(),
        named(Input.ORDERS, erased.hide(Input.ORDERS, group.dimensions())),
        sums.count(),
        sums.paid(),
        sums.count() - sums.paid(),
        sums.amount(),
        sums.paidAmount(),
        payingUsers,
        payingUsers != null);
  }

  @Override
  public void payments(Group group, Sums sums, boolean isFinal) {
    Instant start = time(group.minute());
    send(MessageKind.PAYMENTS_5MIN, start, group.currency(), sums.count(), sums.amount(), isFinal);
  }

  @Override
  public void attempts(AttemptMetrics row, boolean isFinal) {
    Group group = row.group();
    send(
        MessageKind.ATTEMPT_METRICS,
        time(group.minute()),
        group.currency(),
        named(Input.PAYMENTS, erased.hide(Input.PAYMENTS, group.dimensions())),
        row.succeeded(),
        row.failed(),
        row.succeededAmount(),
        row.failedAmount(),
        isFinal);
  }

  private void send(MessageKind kind, @Nullable Object... fields) {
    if (!kinds.contains(kind)) {
      return;
    }
    List<@Nullable Object> values = new ArrayList<>(Arrays.asList(fields));
    values.add(run);
    values.add(time(System.currentTimeMillis()));
    var message = new FeedMessage(kind, values);
    sinks.forEach(sink -> sink.send(message));
    sent++;
  }

  /** Sorted and without absent values, so that a key outlives the adding of a dimension. */
  private Map<String, String> named(Input input, Dimensions dimensions) {
    List<String> dimensionNames = settings.dimensions(input);
    Map<String, String> named = new TreeMap<>();
    for (int index = 0; index < dimensionNames.size(); index++) {
      String value = dimensions.get(index);
      if (value != null) {
        named.put(dimensionNames.get(index), value);
      }
    }
    return named;
  }

  private static @Nullable Instant time(long millis) {
    return millis == Times.NONE ? null : Instant.ofEpochMilli(millis);
  }

  /** Returns once every destination has stored all that was sent. */
  public void flush() {
    sinks.forEach(FeedSink::flush);
  }

  /** Reports the keys that any destination was sent since a wall time. Call it before sending. */
  public void recall(long since, Memory memory) {
    sinks.forEach(sink -> sink.recall(since, memory));
  }

  public long sent() {
    return sent;
  }

  /** Drops what was not flushed. */
  @Override
  public void close() {
    sinks.forEach(FeedSink::close);
  }
}
