package io.paylake.feed.alert;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.Input;
import io.paylake.common.Payment;
import io.paylake.common.PerInput;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.evidence.OrderIdSample;
import io.paylake.ingest.evidence.PartitionReport;
import io.paylake.ingest.evidence.Span;
import io.paylake.ingest.time.ClockState;
import io.paylake.ingest.time.EventClock;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;

/**
 * A seeded shop whose packed records go through the join's real clock and evidence, the observer
 * and the detector. Five providers each get one attempt a second, some customers retry, and a fifth
 * of all messages come twice.
 */
final class AlertedShop {
  static final long START = Facts.at("09:00");
  static final List<String> PROVIDERS = List.of("adyen", "stripe", "paypal", "klarna", "mollie");
  static final AlertSettings SETTINGS =
      new AlertSettings(Rules.DEFAULT, List.of("provider", "method"), true, 5_000, RunMode.LIVE);

  /** With nine in ten orders attempted, and the retries, this makes five attempts a second. */
  private static final double ORDERS_A_SECOND = 5.22;

  private static final long IDLE_AFTER_MILLIS = 30_000;
  private static final SourcePosition POSITION = new SourcePosition("topic-0", 0, Times.NONE);

  LongToDoubleFunction volume = time -> 1;
  ToDoubleFunction<Payment> successRate = attempt -> 0.85;
  double attemptedShare = 0.9;
  long tickMillis = Times.SECOND;
  long now = START;
  long attempts;
  final Set<Input> stopped = EnumSet.noneOf(Input.class);
  final Announcements heard = new Announcements();
  final IncidentDetector detector = new IncidentDetector(SETTINGS);
  Consumer<AlertUpdate> tap = update -> {};

  private final SplittableRandom random;
  private final PriorityQueue<Sent> ahead = new PriorityQueue<>(Comparator.comparingLong(Sent::at));
  private final EventClock clock =
      new EventClock(
          Rules.DEFAULT, RunMode.LIVE, ClockState.startingAt(Times.NONE, Times.NONE, Map.of()), 1);
  private final PerInput<Reader> readers = PerInput.of(Reader::new);
  private final ShardBatch.Builder batches = new ShardBatch.Builder();
  private final AlertObserver observer;
  private int orders;

  /** An attempt is decided when it is due, so that a change of rate applies at once. */
  private record Sent(long at, Fact fact, boolean undecided) {}

  AlertedShop(long seed) {
    random = new SplittableRandom(seed);
    var announcer = new Announcer(SETTINGS, detector, AlertJournal.Entry.EMPTY, heard);
    observer =
        new AlertObserver(
            SETTINGS,
            ErasedUsers.NONE,
            0,
            1,
            clock,
            Long.MIN_VALUE,
            sent -> {
              AlertUpdate update = AlertUpdate.CODEC.fromBytes(AlertUpdate.CODEC.toBytes(sent));
              tap.accept(update);
              announcer.accept(update, now);
            });
  }

  /** Sets the success rate of the attempts with a value, and 85% for the rest. */
  AlertedShop with(String value, double rate) {
    successRate = attempt -> has(attempt, value) ? rate : 0.85;
    return this;
  }

  static boolean has(Payment attempt, String value) {
    return value.equals(attempt.dimensions().get(0)) || value.equals(attempt.dimensions().get(1));
  }

  AlertedShop run(long millis) {
    for (long end = now + millis; now < end; ) {
      tick();
    }
    return this;
  }

  /** Returns the wall time until the next message, or a limit if none comes. */
  long runUntilNews(long limit) {
    long start = now;
    for (int before = heard.news.size(); heard.news.size() == before && now - start < limit; ) {
      tick();
    }
    return now - start;
  }

  void schedule(long at, Fact fact) {
    ahead.add(new Sent(at, fact, false));
  }

  private void tick() {
    double meanGap = 1000 / (ORDERS_A_SECOND * volume.applyAsDouble(now));
    for (double at = gap(meanGap); at < tickMillis; at += gap(meanGap)) {
      String id = "o" + orders++;
      sendPerhapsTwice(Facts.order(id, now + (long) at));
      if (random.nextDouble() < attemptedShare) {
        attempt(id, now + (long) at);
      }
    }
    now += tickMillis;
    while (!ahead.isEmpty() && ahead.element().at() < now) {
      Sent next = ahead.remove();
      if (next.undecided()) {
        decide((Payment) next.fact());
      } else if (!stopped.contains(next.fact().input())) {
        batches.add(next.fact(), POSITION);
        readers.get(next.fact().input()).read(next.fact().time());
      }
    }
    batches.flush(this::join);
    for (Reader reader : readers.values()) {
      clock.accept(reader.report());
      observer.flush();
    }
  }

  private double gap(double mean) {
    return mean * random.nextExponential();
  }

  private void attempt(String orderId, long after) {
    long time = after + 3_000 + (long) gap(40_000);
    var dimensions =
        Dimensions.of(
            PROVIDERS.get(random.nextInt(PROVIDERS.size())),
            random.nextDouble() < 0.7 ? "card" : "wallet");
    var payment = new Payment(orderId, null, 100, "EUR", dimensions, time, Version.EVENT);
    ahead.add(new Sent(time, payment, true));
  }

  private void decide(Payment attempt) {
    attempts++;
    double draw = random.nextDouble();
    if (draw < successRate.applyAsDouble(attempt)) {
      sendPerhapsTwice(attempt);
      return;
    }
    sendPerhapsTwice(attempt.asFailed(draw >= 0.85 ? "declined" : "timeout"));
    if (random.nextDouble() < 0.4) {
      attempt(attempt.orderId(), attempt.time());
    }
  }

  private void sendPerhapsTwice(Fact fact) {
    schedule(fact.time(), fact);
    if (random.nextDouble() < 0.2) {
      schedule(fact.time() + (long) gap(10_000), fact);
    }
  }

  private void join(ShardBatch batch) {
    OrderIdSample sample = clock.evidence().sample();
    for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
      int idHash = record.idHash();
      if (sample.takes(idHash) && record.input() == Input.ORDERS) {
        sample.addOrder(idHash, record.time());
      } else if (sample.takes(idHash)) {
        sample.addPayment(idHash, record.time(), true);
      }
      observer.arrived(batch.shard(), record);
    }
  }

  /** One partition, with the default watermark of its input. */
  private final class Reader {
    private final Input input;
    private long newest = START;
    private long movedAt = START;
    private long oldestUnreported = Long.MAX_VALUE;
    private long unreported;

    Reader(Input input) {
      this.input = input;
    }

    void read(long time) {
      newest = Math.max(newest, time);
      oldestUnreported = Math.min(oldestUnreported, Math.max(time, now - tickMillis));
      unreported++;
      movedAt = now;
    }

    ReaderWatermark report() {
      List<Span> arrivals = new ArrayList<>();
      if (unreported > 0) {
        arrivals.add(new Span(unreported, Math.min(oldestUnreported, newest), newest));
      }
      unreported = 0;
      oldestUnreported = Long.MAX_VALUE;
      boolean idle = now - movedAt > IDLE_AFTER_MILLIS;
      long watermark = newest - 1 - (input == Input.ORDERS ? SETTINGS.maxDelayMillis() : 0);
      var partition =
          PartitionReport.of(input.label() + "-0", idle, watermark, IDLE_AFTER_MILLIS, arrivals);
      var sender = new ReaderWatermark.Sender(input, 0, 1, 0, 1, 1, 1);
      return new ReaderWatermark(
          sender, !idle, watermark, new TimeClusters(), List.of(partition), movedAt, now, now);
    }
  }
}
