package io.paylake.bench.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Something that goes wrong. */
enum Fault {
  KILL_JOB("kill -9 of the job, at work", false),
  KILL_STARTING_JOB("kill -9 of the job, starting", false),
  KILL_AND_RESCALE("kill -9 of the job, then a rescale", false),
  STOP_AND_RESCALE("SIGTERM to the job, then a rescale", false),
  RESTART_BROKER("kill -9 of the broker", false),
  PRODUCER_OUTAGE("outage of a producer", false),
  STRAY_TIME("stray time", false),
  DAMAGED_CHECKPOINT("kill -9 of the job, then a damaged checkpoint", false),
  KILL_COMMITTING_RECONCILE("kill -9 of reconcile, committing", true),
  KILL_COMPUTING_RECONCILE("kill -9 of reconcile, computing", true),
  KILL_STARTING_RECONCILE("kill -9 of reconcile, starting", true);

  /** After one of each kind, faults are dealt in these proportions. */
  private static final List<Fault> DECK =
      List.of(
          PRODUCER_OUTAGE,
          KILL_JOB,
          KILL_COMMITTING_RECONCILE,
          STRAY_TIME,
          KILL_AND_RESCALE,
          PRODUCER_OUTAGE,
          DAMAGED_CHECKPOINT,
          KILL_STARTING_RECONCILE,
          KILL_JOB,
          KILL_COMMITTING_RECONCILE,
          KILL_STARTING_JOB,
          KILL_COMPUTING_RECONCILE,
          KILL_JOB,
          PRODUCER_OUTAGE,
          STRAY_TIME,
          RESTART_BROKER,
          KILL_COMMITTING_RECONCILE,
          KILL_JOB,
          KILL_STARTING_JOB,
          KILL_COMPUTING_RECONCILE,
          STOP_AND_RESCALE,
          KILL_COMMITTING_RECONCILE,
          KILL_JOB);

  final String description;
  final boolean hitsReconcile;

  Fault(String description, boolean hitsReconcile) {
    this.description = description;
    this.hitsReconcile = hitsReconcile;
  }

  static List<Fault> plan(int count, Random random) {
    List<Fault> plan = new ArrayList<>(List.of(values()));
    while (plan.size() < count) {
      plan.addAll(DECK);
    }
    plan = new ArrayList<>(plan.subList(0, count));
    Collections.shuffle(plan, random);
    return plan;
  }
}
