package io.paylake.join.commit;

import io.paylake.flink.CheckpointContents;
import io.paylake.ingest.flink.CodecSerializer;
import io.paylake.warehouse.stream.CommitLineage;
import java.io.IOException;
import org.apache.flink.api.common.state.ListStateDescriptor;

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
  public static CommitLineage lineageIn(CheckpointContents checkpoint) throws Exception {
    return checkpoint
        .operatorState(Committer.UID, descriptor())
        .orElseThrow(() -> new IOException("it holds no state of paylake's stream"))
        .lineage();
  }
}
