package io.paylake.join.commit;

import io.paylake.ingest.flink.CodecSerializer;
import io.paylake.warehouse.stream.CommitLineage;
import java.io.IOException;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;

/**
 * Reads the committer's state out of a checkpoint, so that it can be judged before a job starts.
 */
public final class CommitterStateReader {
  private CommitterStateReader() {}

  /** Savepoints hold the name of the state. */
  static ListStateDescriptor<CommitterState> descriptor() {
    return new ListStateDescriptor<>("books", new CodecSerializer<>(new CommitterStateCodec()));
  }

  /** Returns what a checkpoint knows of its commits. Fails for that of another kind of job. */
  public static CommitLineage lineageIn(CheckpointMetadata checkpoint) throws Exception {
    var committer = new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(Committer.UID));
    for (OperatorState operator : checkpoint.getOperatorStates()) {
      OperatorSubtaskState state = operator.getSubtaskStates().get(0);
      if (operator.getOperatorID().equals(committer) && state != null) {
        return read(state).lineage();
      }
    }
    throw new IOException("it holds no state of paylake's stream");
  }

  private static CommitterState read(OperatorSubtaskState state) throws Exception {
    try (var streams = new CloseableRegistry();
        var backend =
            new DefaultOperatorStateBackendBuilder(
                    CommitterState.class.getClassLoader(),
                    new ExecutionConfig(),
                    false,
                    state.getManagedOperatorState(),
                    streams)
                .build()) {
      return backend.getListState(descriptor()).get().iterator().next();
    }
  }
}
