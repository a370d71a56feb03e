package io.paylake.feed;

import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.time.EventClock;
import io.paylake.ingest.time.RunMode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Turns what one subtask of the join sees into updates. A stale arrival costs one comparison. */
final class FeedObserver implements JoinObserver {
  private static final int RECORDS_IN_ONE_UPDATE = 20_000;

  private final Freshness freshness;
  private final EventClock clock;
  private final LongSupplier wallClock;
  private final Consumer<FeedUpdate> out;
  private final ProvisionalJoin provisional;

  /** A drain moves the watermark past deadlines that are still to come, so it is final only. */
  private final boolean draining;

  /** This run or an earlier one may have alerted orders up to this time, however stale by now. */
  private long alertedUntil;

  private FeedUpdate update;
  private int recordsInUpdate;
  private long firstRecord;

  FeedObserver(
      Freshness freshness,
      RunMode mode,
      FeedUpdate.Sender sender,
      EventClock clock,
      LongSupplier wallClock,
      Consumer<FeedUpdate> out) {
    this.freshness = freshness;
    this.draining = mode == RunMode.DRAIN;
    this.clock = clock;
    this.wallClock = wallClock;
    this.out = out;
    this.provisional = new ProvisionalJoin(freshness.rules());
    this.alertedUntil = sender.startWatermark() == Times.NONE ? Times.NONE : wallClock.getAsLong();
    this.update = new FeedUpdate(sender);
    this.firstRecord = freshness.firstRecord(wallClock.getAsLong());
  }

  @Override
  public void restored(int shard, PackedFact fact) {
    follow(shard, fact, Times.NONE);
  }

  @Override
  public void arrived(int shard, PackedFact fact) {
    follow(shard, fact, clock.watermark());
  }

  private void follow(int shard, PackedFact fact, long watermark) {
    if (fact.time() >= firstRecord && !draining) {
      provisional.add(shard, fact, watermark, update);
      counted(1);
    }
  }

  @Override
  public void stored(List<Verdict> orders, List<Payment> payments) {
    for (Verdict verdict : orders) {
      update.storedUsers.add(verdict, 1);
      long time = verdict.order().time();
      if (verdict.paidInTime() && (time >= firstRecord || time <= alertedUntil)) {
        update.overdue.add(verdict);
      }
    }
    payments.forEach(update::store);
    counted(orders.size());
  }

  @Override
  public void flush() {
    long now = wallClock.getAsLong();
    firstRecord = freshness.firstRecord(now);
    update.heardUntil = draining ? Times.NONE : clock.heardUntil();
    update.suspectUntil = clock.evidence().suspectUntil();
    provisional.advance(clock.watermark(), freshness.firstDeadline(now), update);
    send();
  }

  private void counted(int records) {
    recordsInUpdate += records;
    if (recordsInUpdate >= RECORDS_IN_ONE_UPDATE) {
      send();
    }
  }

  private void send() {
    for (Verdict verdict : update.overdue) {
      if (!verdict.paidInTime()) {
        alertedUntil = Math.max(alertedUntil, verdict.order().time());
      }
    }
    out.accept(update);
    update = new FeedUpdate(update.sender);
    recordsInUpdate = 0;
  }
}
