package io.paylake.feed;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.common.codec.Codec;
import io.paylake.feed.publish.FeedPublisher;
import io.paylake.feed.publish.FeedPublisher.AlertStatus;
import io.paylake.feed.publish.Sums;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.evidence.PartitionReport;
import io.paylake.ingest.evidence.Span;
import io.paylake.ingest.time.ClockState;
import io.paylake.ingest.time.EventClock;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Plays arrivals and watermarks to the feed under a set wall clock, and keeps what it publishes.
 */
final class FeedTimeline implements FeedPublisher {
  final List<String> alerts = new ArrayList<>();
  final Map<String, Long> users = new HashMap<>();
  final Map<Group, Sums> minutes = new HashMap<>();
  final Map<Group, Sums> payments = new HashMap<>();
  final Map<Group, AttemptMetrics> attempts = new HashMap<>();
  final List<AttemptMetrics> finalAttempts = new ArrayList<>();
  final FigureAggregator figures;
  long now;

  private final EventClock clock;
  final FeedObserver observer;

  FeedTimeline(Rules rules, long start) {
    this(rules, start, Times.NONE);
  }

  FeedTimeline(Rules rules, long start, long restoredWatermark) {
    now = start;
    clock =
        new EventClock(
            rules, RunMode.LIVE, ClockState.startingAt(Times.NONE, Times.NONE, Map.of()), 1);
    var freshness = new Freshness(rules, 5 * Times.MINUTE);
    var unpaid = new UnpaidAlerts(this);
    figures = new FigureAggregator(freshness, 2, this);
    var wire = Codec.of(FeedUpdate::write, FeedUpdate::read);
    observer =
        new FeedObserver(
            freshness,
            RunMode.LIVE,
            new FeedUpdate.Sender(0, 1, restoredWatermark, true),
            clock,
            () -> now,
            sent -> {
              FeedUpdate update = wire.fromBytes(wire.toBytes(sent));
              unpaid.suspect(update.suspectUntil);
              update.overdue.forEach(unpaid::overdue);
              figures.add(update, now);
              figures.revise(now);
            });
  }

  void send(Fact... facts) {
    var builder = new ShardBatch.Builder();
    for (Fact fact : facts) {
      builder.add(fact, new SourcePosition("topic-0", 0, Times.NONE));
    }
    builder.flush(
        batch -> {
          for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
            observer.arrived(batch.shard(), record);
          }
        });
    observer.flush();
  }

  /** Moves both inputs to a time, and the wall clock too unless it is ahead. */
  void watermark(long time) {
    now = Math.max(now, time);
    readerWatermark(Input.ORDERS, true, time, List.of());
    readerWatermark(Input.PAYMENTS, true, time, List.of());
  }

  /** Lets some orders be placed, up to a time, while payments are idle. */
  void ordersWithoutPayments(int orders, long until) {
    now = until;
    long silentFrom = clock.watermark(Input.PAYMENTS);
    readerWatermark(
        Input.ORDERS, true, until, List.of(new Span(orders, silentFrom - 5 * Times.MINUTE, until)));
    readerWatermark(Input.PAYMENTS, false, silentFrom, List.of());
  }

  /** Lets payments of other orders arrive that an outage had kept back. */
  void backlog(int payments, long from, long until) {
    readerWatermark(Input.PAYMENTS, true, from, List.of(new Span(payments, from + 1, until)));
  }

  private void readerWatermark(Input input, boolean holding, long time, List<Span> arrivals) {
    var report = PartitionReport.of(input.label(), !holding, time, 30_000, arrivals);
    var sender = new ReaderWatermark.Sender(input, 0, 1, 0, 1, 1, 1);
    clock.accept(
        new ReaderWatermark(
            sender, holding, time, new TimeClusters(), List.of(report), time, now, now));
    observer.flush();
  }

  @Override
  public void alert(Verdict verdict, AlertStatus status) {
    alerts.add(verdict.order().orderId() + " " + status);
  }

  @Override
  public void user(long minute, String userId, long unpaidOrders, boolean isFinal) {
    users.put(userId, unpaidOrders);
  }

  @Override
  public void minute(Group group, Sums sums, @Nullable Long payingUsers) {
    minutes.put(group, sums);
  }

  @Override
  public void payments(Group group, Sums sums, boolean isFinal) {
    payments.put(group, sums);
  }

  @Override
  public void attempts(AttemptMetrics row, boolean isFinal) {
    attempts.put(row.group(), row);
    if (isFinal) {
      finalAttempts.add(row);
    }
  }
}
