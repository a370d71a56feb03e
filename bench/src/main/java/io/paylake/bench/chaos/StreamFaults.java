package io.paylake.bench.chaos;

import io.paylake.bench.BrokerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the streaming job running, as a supervisor would, and strikes it and its broker. */
final class StreamFaults {
  private static final int START_UP_MILLIS = 5_000;
  private static final String METADATA = "_metadata";
  private static final int WORK_MILLIS = 1_000;
  private static final int MOST_PARALLELISM = 4;

  private final Stage stage;
  private final BrokerProcess broker;
  private final SealWatcher watcher;
  private final Random random;
  private final Producers producers;
  private int parallelism = 2;
  private @Nullable Child job;

  StreamFaults(
      Stage stage, BrokerProcess broker, SealWatcher watcher, Producers producers, Random random) {
    this.producers = producers;
    this.stage = stage;
    this.broker = broker;
    this.watcher = watcher;
    this.random = random;
  }

  void inflict(Fault fault) throws IOException, InterruptedException {
    if (fault == Fault.KILL_STARTING_JOB) {
      if (job != null) {
        job.stop();
      }
      Child starting = stage.start("run");
      require(starting, starting.runsFor(random.nextInt(START_UP_MILLIS)) && starting.kill());
      job = null;
      return;
    }
    Child working = working();
    require(working, working.runsFor(random.nextInt(WORK_MILLIS)));
    switch (fault) {
      case PRODUCER_OUTAGE -> producers.stopSome();
      case STRAY_TIME -> producers.sendStray();
      case RESTART_BROKER -> {
        broker.restart();
        working();
      }
      case STOP_AND_RESCALE -> {
        working.stop();
        job = null;
      }
      default -> {
        require(working, working.kill());
        job = null;
      }
    }
    if (fault == Fault.STOP_AND_RESCALE || fault == Fault.KILL_AND_RESCALE) {
      parallelism = 1 + (parallelism + random.nextInt(MOST_PARALLELISM - 1)) % MOST_PARALLELISM;
      stage.setParallelism(parallelism);
    } else if (fault == Fault.DAMAGED_CHECKPOINT) {
      damageCheckpoints();
      job = stage.start("run", "--recover");
      working();
    }
  }

  /** Empties or zeroes the checkpoints' state files, or else their metadata. */
  private void damageCheckpoints() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of(stage.config().checkpoints().path()))) {
      files = all.filter(Files::isRegularFile).toList();
    }
    boolean emptied = random.nextBoolean();
    boolean metadata =
        random.nextBoolean() || files.stream().allMatch(file -> file.endsWith(METADATA));
    for (Path file : files.stream().filter(each -> each.endsWith(METADATA) == metadata).toList()) {
      Files.write(file, new byte[emptied ? 0 : (int) Files.size(file)]);
    }
  }

  /** Returns the job once it has committed a checkpoint of its own. */
  Child working() throws IOException, InterruptedException {
    Child child = running();
    // The first commit after a start may be the one that the last process left unfinished.
    long enough = watcher.streamCheckpoints.get() + 2;
    require(child, child.runsUntil(() -> watcher.streamCheckpoints.get() >= enough));
    return child;
  }

  private Child running() throws IOException {
    if (job == null) {
      job = stage.start("run");
    }
    return job;
  }

  private static void require(Child job, boolean stillRunning) {
    if (!stillRunning) {
      throw job.failure("ended though nothing stopped it");
    }
  }
}
