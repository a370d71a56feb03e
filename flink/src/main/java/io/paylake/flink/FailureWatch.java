package io.paylake.flink;

import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.checkpoint.PendingCheckpoint;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * Ends a job when a {@link FailurePolicy} says so. Flink's restart strategies do not look at
 * causes, but an operator's coordinator does: it lives on the JobManager, outlasts restarts, and is
 * told why the task that holds its operator failed.
 */
final class FailureWatch implements OperatorCoordinator {
  private final Context context;
  private final FailurePolicy policy;
  private boolean restarting;

  private FailureWatch(Context context, FailurePolicy policy) {
    this.context = context;
    this.policy = policy;
  }

  /**
   * Gives each operator a watch. A source has its own coordinator, but shares a task with one that
   * is watched.
   */
  static void addTo(StreamGraph graph, FailurePolicy policy) {
    for (StreamNode node : graph.getStreamNodes()) {
      if (node.getOperatorFactory() instanceof SimpleOperatorFactory<?> plain) {
        replaceFactory(node, new Watched<>(plain, policy));
      }
    }
  }

  /** Flink 1.20 has no setter. */
  private static void replaceFactory(StreamNode node, Watched<?> factory) {
    try {
      FieldUtils.writeField(node, "operatorFactory", factory, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void executionAttemptFailed(int subtask, int attemptNumber, @Nullable Throwable reason) {
    // Subtasks that fail together make one try.
    if (reason != null && !restarting) {
      restarting = true;
      failed(reason);
    }
  }

  @Override
  public void subtaskReset(int subtask, long checkpointId) {
    restarting = false;
  }

  @Override
  public void resetToCheckpoint(long checkpointId, byte @Nullable [] checkpointData) {
    restarting = false;
  }

  /**
   * A savepoint, which is never subsumed, does not count, since anyone may ask for one in a folder
   * that cannot be used.
   */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback acts on the failure.
  public void checkpointCoordinator(long checkpointId, CompletableFuture<byte[]> result) {
    CheckpointCoordinator checkpoints = context.getCheckpointCoordinator();
    PendingCheckpoint pending =
        checkpoints == null ? null : checkpoints.getPendingCheckpoints().get(checkpointId);
    if (pending != null && pending.canBeSubsumed()) {
      pending
          .getCompletionFuture()
          .whenComplete(
              (completed, failure) -> {
                if (failure != null) {
                  failed(failure);
                }
              });
    }
    result.complete(new byte[0]);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    policy.checkpointCompleted();
  }

  private void failed(Throwable failure) {
    policy.failed(failure).ifPresent(last -> context.failJob(new SuppressRestartsException(last)));
  }

  @Override
  public void start() {}

  @Override
  public void close() {}

  @Override
  public void handleEventFromOperator(int subtask, int attemptNumber, OperatorEvent event) {}

  @Override
  public void executionAttemptReady(int subtask, int attemptNumber, SubtaskGateway gateway) {}

  private static final class Watched<T> extends SimpleOperatorFactory<T>
      implements CoordinatedOperatorFactory<T> {
    private final FailurePolicy policy;

    Watched(SimpleOperatorFactory<T> plain, FailurePolicy policy) {
      super(plain.getOperator());
      this.policy = policy;
      setChainingStrategy(plain.getChainingStrategy());
    }

    @Override
    public Provider getCoordinatorProvider(String operatorName, OperatorID operatorId) {
      return new WatchProvider(operatorId, policy);
    }
  }

  private record WatchProvider(OperatorID operatorId, FailurePolicy policy) implements Provider {
    @Override
    public OperatorID getOperatorId() {
      return operatorId;
    }

    @Override
    public OperatorCoordinator create(Context context) {
      return new FailureWatch(context, policy);
    }
  }
}
