package io.paylake.ingest.time;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.ingest.evidence.Evidence;
import io.paylake.ingest.evidence.PartitionReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The join's watermark: the lesser of the inputs', never going back. An idle or finished input is
 * left out. When both are, a live run follows the wall clock, and a drain seals the newest event's
 * hour.
 */
public final class EventClock {
  private final Rules rules;
  private final RunMode mode;
  private final InputClock orders;
  private final InputClock payments;
  private final Evidence evidence;
  private final TimeClusters times;
  private final long leastNewestTime;
  private final List<FlaggedTime> flags = new ArrayList<>();
  private long watermark;
  private long now = Times.NONE;
  private long quietSince = Times.NONE;
  private long quietFrom;

  /** Makes the clock of one among so many subtasks. */
  public EventClock(Rules rules, RunMode mode, ClockState state, int subtasks) {
    this.rules = rules;
    this.mode = mode;
    this.watermark = state.watermark();
    this.orders = new InputClock(mode, state.ordersWatermark());
    this.payments = new InputClock(mode, state.paymentsWatermark());
    this.times = new TimeClusters().addAll(state.times());
    this.leastNewestTime = state.newestTime();
    this.evidence =
        new Evidence(rules, subtasks, mode == RunMode.DRAIN, watermark, state.evidence());
    evidence.presume(state.outages());
  }

  public void accept(ReaderWatermark readerWatermark) {
    Input input = readerWatermark.sender().input();
    times.addAll(readerWatermark.times());
    for (PartitionReport report : readerWatermark.partitions()) {
      evidence.accept(input, report, watermark);
    }
    boolean starting = !input(input).everyoneHeard();
    input(input).accept(readerWatermark);
    now = Math.max(now, readerWatermark.sentAt());
    orders.update(now);
    payments.update(now);
    if (starting && input(input).everyoneHeard()) {
      evidence.retainOnly(input, input(input).partitions());
    }
    if (mode == RunMode.ONCE || (orders.holding() && payments.holding())) {
      advance(Math.min(orders.watermark(), payments.watermark()));
    } else if (!allRead()) {
      advance((orders.holding() ? orders : payments).watermark());
    } else if (mode == RunMode.DRAIN) {
      drain();
    } else {
      followWallClock();
    }
  }

  private void drain() {
    // What the lesser input reached on its own is sealed without the flag.
    advance(Math.min(orders.watermark(), payments.watermark()));
    long newest = Math.max(leastNewestTime, times.newest());
    if (newest != Times.NONE) {
      advance(Times.hourOf(newest) + Times.HOUR + rules.sealDelayMillis(), Flag.DRAINED);
    }
  }

  private void followWallClock() {
    long movedAt = Math.max(orders.movedAt(), payments.movedAt());
    if (movedAt != quietSince) {
      quietSince = movedAt;
      quietFrom = Math.max(watermark, Math.max(orders.watermark(), payments.watermark()));
    }
    long confirmedAt = Math.min(orders.confirmedAt(), payments.confirmedAt());
    if (quietFrom != Times.NONE && confirmedAt > quietSince) {
      advance(Math.min(quietFrom + (confirmedAt - quietSince), confirmedAt), Flag.QUIET);
    }
  }

  private void advance(long target) {
    if (target > watermark) {
      evidence.advance(watermark, target, flags::add);
      watermark = target;
    }
  }

  private void advance(long target, Flag flag) {
    long sealedBefore = rules.frontierAt(watermark);
    advance(target);
    if (sealedBefore < rules.frontierAt(watermark)) {
      new FlaggedTime(flag, sealedBefore, rules.frontierAt(watermark)).addTo(flags);
    }
  }

  /** Returns whether neither input holds anything more: idle when live, otherwise finished. */
  public boolean allRead() {
    return !orders.holding() && !payments.holding();
  }

  public long watermark() {
    return watermark;
  }

  public long watermark(Input input) {
    return input(input).watermark();
  }

  /** Returns the watermark, unless it has passed payments that are behind or likely to be down. */
  public long heardUntil() {
    long heard = watermark == Times.NONE ? watermark : evidence.paymentsHeardUntil(watermark);
    return payments.holding() ? Math.min(heard, payments.watermark()) : heard;
  }

  public Evidence evidence() {
    return evidence;
  }

  /**
   * Returns the records whose times lie far from the others, and that event time has not passed
   * before.
   */
  public List<TimeClusters.Sighting> strays() {
    List<TimeClusters.Sighting> strays = times.strays();
    times.dropStraysBefore(watermark);
    return strays;
  }

  /** Returns the time flagged since the last call. */
  public List<FlaggedTime> takeFlags() {
    List<FlaggedTime> taken = List.copyOf(flags);
    flags.clear();
    return taken;
  }

  /** Returns the state to keep. One subtask keeps what all have in common. */
  public ClockState state(boolean whole) {
    return new ClockState(
        watermark,
        orders.watermark(),
        payments.watermark(),
        leastNewestTime,
        whole ? new TimeClusters().addAll(times) : new TimeClusters(),
        whole ? evidence.toBytes() : new byte[0],
        Map.of());
  }

  private InputClock input(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }
}
