package io.paylake.feed.alert;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.feed.JoinObserver;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.time.EventClock;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Counts what one subtask of the join sees, and sends each step once the watermark has passed it.
 * It has no state of its own: after a restore it counts the join's open records again, and the
 * detector ignores the steps that it has had.
 */
final class AlertObserver implements JoinObserver {
  /** Payments that are less far behind the watermark hardly change the early pay rate. */
  private static final long UNHEARD_MILLIS = 15 * Times.SECOND;

  private final int subtask;
  private final int subtasks;
  private final boolean hasFailures;
  private final EventClock clock;
  private final long firstRecord;
  private final Consumer<AlertUpdate> out;
  private final FirstAttempts attempts;
  private final EarlyPayments earlyPayments;
  private long sentUntil = Times.NONE;

  AlertObserver(
      AlertSettings settings,
      ErasedUsers erased,
      int subtask,
      int subtasks,
      EventClock clock,
      long firstRecord,
      Consumer<AlertUpdate> out) {
    this.subtask = subtask;
    this.subtasks = subtasks;
    this.hasFailures = settings.hasFailures();
    this.clock = clock;
    this.firstRecord = firstRecord;
    this.out = out;
    this.attempts = new FirstAttempts(settings.rules(), erased);
    this.earlyPayments = new EarlyPayments(settings.rules());
  }

  @Override
  public void restored(int shard, PackedFact fact) {
    arrived(shard, fact);
  }

  @Override
  public void arrived(int shard, PackedFact fact) {
    if (fact.time() < firstRecord) {
      return;
    }
    earlyPayments.add(shard, fact);
    if (hasFailures && fact.input() == Input.PAYMENTS) {
      attempts.add(shard, fact);
    }
  }

  @Override
  public void flush() {
    long watermark = clock.watermark();
    if (watermark == Times.NONE || watermark < sentUntil + StepCounts.MILLIS) {
      return;
    }
    sentUntil = StepCounts.endOf(watermark) - StepCounts.MILLIS;
    if (clock.heardUntil() < watermark - UNHEARD_MILLIS) {
      earlyPayments.skipUntil(watermark);
    }
    List<StepCounts> steps = new ArrayList<>();
    attempts.close(sentUntil, steps::add);
    earlyPayments.close(sentUntil, steps::add);
    out.accept(
        new AlertUpdate(
            subtask, subtasks, sentUntil, steps, clock.evidence().silentPartitions(watermark)));
  }
}
