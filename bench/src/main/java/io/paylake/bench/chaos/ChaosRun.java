package io.paylake.bench.chaos;

import io.paylake.bench.BrokerProcess;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** What goes on at once: traffic, a reader, a scheduler, and faults on the stream and reconcile. */
final class ChaosRun {
  private static final long POLL_MILLIS = 40;
  private static final long SEND_MILLIS = 200;
  private static final long SCHEDULE_MILLIS = 1_000;

  /** The share of the traffic that is due which each send covers. */
  private static final double SEND_SHARE = 0.03;

  private final List<Fault> plan;
  private final Stage stage;
  private final SealWatcher watcher;
  private final StreamFaults stream;
  private final ReconcileFaults reconcile;
  private final Producers producers;
  private final PrintWriter err;
  private final AtomicInteger inflicted = new AtomicInteger();
  private final CountDownLatch faultsOver = new CountDownLatch(2);
  private final CountDownLatch trafficOver = new CountDownLatch(1);
  private final CountDownLatch drained = new CountDownLatch(1);

  ChaosRun(
      List<Fault> plan,
      long seed,
      Stage stage,
      BrokerProcess broker,
      SealWatcher watcher,
      Producers producers,
      PrintWriter err) {
    this.producers = producers;
    this.plan = plan;
    this.stage = stage;
    this.watcher = watcher;
    this.err = err;
    var seeds = new Random(seed);
    this.stream = new StreamFaults(stage, broker, watcher, producers, new Random(seeds.nextLong()));
    this.reconcile = new ReconcileFaults(stage, watcher, new Random(seeds.nextLong()));
  }

  /** Returns once all traffic is drained and reconciled, or throws the first failure. */
  void run(Traffic traffic, TrafficSender sender, Scheduler scheduler) throws Exception {
    List<Callable<Boolean>> tasks =
        List.of(
            () -> send(traffic, sender),
            this::read,
            () -> schedule(scheduler),
            this::strikeStream,
            this::strikeReconcile);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      var results = new ExecutorCompletionService<Boolean>(threads);
      for (int left = tasks.stream().map(results::submit).toList().size(); left > 0; left--) {
        results.take().get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdownNow();
    }
  }

  int completedReconciles() {
    return reconcile.completedRuns();
  }

  /** Event time follows the count of faults, so the traffic lasts however slow the machine is. */
  private boolean send(Traffic traffic, TrafficSender sender) throws InterruptedException {
    double played = 0;
    while (!faultsOver.await(SEND_MILLIS, TimeUnit.MILLISECONDS)) {
      double due = (inflicted.get() + 3.0) / (plan.size() + 3) * traffic.durationMillis();
      played += (due - played) * SEND_SHARE;
      sender.playUntil(traffic.start() + (long) played);
    }
    sender.play();
    producers.resumeAll();
    trafficOver.countDown();
    return true;
  }

  private boolean read() throws InterruptedException {
    while (!drained.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      watcher.poll();
    }
    watcher.poll();
    return true;
  }

  private boolean schedule(Scheduler scheduler) throws InterruptedException {
    try (Warehouse warehouse = Warehouse.open(stage.config())) {
      while (!drained.await(SCHEDULE_MILLIS, TimeUnit.MILLISECONDS)) {
        scheduler.poll(warehouse);
      }
      scheduler.poll(warehouse);
    }
    return true;
  }

  private boolean strikeStream() throws IOException, InterruptedException {
    for (Fault fault : plan) {
      if (!fault.hitsReconcile) {
        stream.inflict(fault);
        announce(fault);
      }
    }
    Child job = stream.working();
    faultsOver.countDown();
    trafficOver.await();
    job.stop();
    stage.start("run", "--drain", "--no-reconcile").awaitSuccess();
    stage.start("reconcile").awaitSuccess();
    drained.countDown();
    return true;
  }

  private boolean strikeReconcile() throws IOException, InterruptedException {
    for (Fault fault : plan) {
      if (fault.hitsReconcile) {
        reconcile.inflict(fault);
        announce(fault);
      }
    }
    faultsOver.countDown();
    return true;
  }

  private synchronized void announce(Fault fault) {
    err.printf(
        "%d/%d %s (%d hours sealed)%n",
        inflicted.incrementAndGet(), plan.size(), fault.description, watcher.sealedHours.get());
  }
}
