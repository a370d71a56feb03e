package io.paylake.reconcile.job;

import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs work on every core of this process. */
public final class Workers {
  private Workers() {}

  /** Runs the same work once on each core. */
  static void onEachCore(Runnable work) {
    IntStream.range(0, Runtime.getRuntime().availableProcessors())
        .parallel()
        .forEach(core -> work.run());
  }

  /** Files differ greatly in size, so each thread takes the next task, and not a fixed share. */
  public static <T> void forEach(Collection<T> tasks, Consumer<T> action) {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(tasks);
    onEachCore(
        () -> {
          for (T task = waiting.poll(); task != null; task = waiting.poll()) {
            action.accept(task);
          }
        });
  }
}
