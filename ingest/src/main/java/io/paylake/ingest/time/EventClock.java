package io.paylake.ingest.time;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import java.util.ArrayList;
import java.util.List;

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
  private final PaymentOutageDetector outages;
  private final List<FlaggedTime> flags = new ArrayList<>();
  private long watermark;
  private long now = Times.NONE;
  private long quietSince = Times.NONE;
  private long quietFrom;
  private long suspectUntil = Times.NONE;

  public EventClock(Rules rules, RunMode mode, ClockState state) {
    this.rules = rules;
    this.mode = mode;
    this.watermark = state.watermark();
    this.orders = new InputClock(mode, state.ordersWatermark(), state.newestTime());
    this.payments = new InputClock(mode, state.paymentsWatermark(), state.newestTime());
    this.outages = new PaymentOutageDetector(rules, state);
  }

  public void accept(ReaderWatermark readerWatermark) {
    input(readerWatermark.sender().input()).accept(readerWatermark);
    now = Math.max(now, readerWatermark.sentAt());
    orders.update(now);
    payments.update(now);
    if (mode == RunMode.ONCE || (orders.holding() && payments.holding())) {
      advance(Math.min(orders.watermark(), payments.watermark()));
    } else if (!allRead()) {
      advance((orders.holding() ? orders : payments).watermark());
    } else if (mode == RunMode.DRAIN) {
      drain();
    } else {
      followWallClock();
    }
    if (mode == RunMode.LIVE) {
      watchForOutage(readerWatermark);
    }
  }

  private void drain() {
    // What the lesser input reached on its own is sealed without the flag.
    advance(Math.min(orders.watermark(), payments.watermark()));
    if (newestTime() != Times.NONE) {
      advance(Times.hourOf(newestTime()) + Times.HOUR + rules.sealDelayMillis(), Flag.DRAINED);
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

  private void watchForOutage(ReaderWatermark readerWatermark) {
    outages.accept(readerWatermark, payments.watermark());
    if (!payments.holding() && watermark != Times.NONE && outages.isOutage(watermark)) {
      // These orders were closed before the payments' own time had reached their deadline.
      long silentFrom = payments.watermark();
      long from = silentFrom == Times.NONE ? Times.NONE : silentFrom - rules.windowMillis();
      long until = watermark - rules.windowMillis() - rules.latenessMillis();
      flag(Flag.SUSPECT, from, until);
      suspectUntil = from < until ? until : suspectUntil;
    }
  }

  private void advance(long target) {
    watermark = Math.max(watermark, target);
  }

  private void advance(long target, Flag flag) {
    long sealedBefore = rules.frontierAt(watermark);
    advance(target);
    flag(flag, sealedBefore, rules.frontierAt(watermark));
  }

  private void flag(Flag flag, long from, long until) {
    if (from < until) {
      new FlaggedTime(flag, from, until).addTo(flags);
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
    boolean lull = !payments.holding() && !outages.isLikelyOutage();
    return lull ? watermark : Math.min(watermark, payments.watermark());
  }

  /** Returns the end of the last time that this clock has flagged as suspect. */
  public long suspectUntil() {
    return suspectUntil;
  }

  /** Returns the time flagged since the last call. */
  public List<FlaggedTime> takeFlags() {
    List<FlaggedTime> taken = List.copyOf(flags);
    flags.clear();
    return taken;
  }

  public ClockState state() {
    return new ClockState(
        watermark,
        orders.watermark(),
        payments.watermark(),
        newestTime(),
        outages.ordersSeen(),
        outages.paymentsSeen(),
        outages.unanswered(),
        outages.declared());
  }

  private long newestTime() {
    return Math.max(orders.newestTime(), payments.newestTime());
  }

  private InputClock input(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }
}
