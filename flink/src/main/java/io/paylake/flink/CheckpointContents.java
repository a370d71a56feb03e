package io.paylake.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/** What a checkpoint's or a savepoint's metadata names, read outside any job. */
public final class CheckpointContents {
  private static final ClassLoader CLASSES = CheckpointContents.class.getClassLoader();

  private final CheckpointMetadata metadata;

  /** The bytes of a file {@code _metadata}, and the folder that its paths are relative to. */
  @SuppressWarnings("ArrayRecordComponent") // It is read once, and never compared.
  public record Unparsed(byte[] bytes, String folder) {}

  private CheckpointContents(CheckpointMetadata metadata) {
    this.metadata = metadata;
  }

  /** Takes a path as Flink does: that of the folder, or of the file. */
  public static Unparsed fetch(String path) throws IOException {
    var location = AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
    try (var in = location.getMetadataHandle().openInputStream()) {
      return new Unparsed(in.readAllBytes(), location.getExternalPointer());
    }
  }

  /** Leaves the stream at the end of what Flink wrote. */
  public static CheckpointContents parse(DataInputStream in, String folder) throws IOException {
    return new CheckpointContents(Checkpoints.loadCheckpointMetadata(in, CLASSES, folder));
  }

  public long id() {
    return metadata.getCheckpointId();
  }

  public List<StateFile> files() {
    return StateFile.allIn(metadata);
  }

  /** Returns the first element of a list in the state of an operator's first subtask. */
  public <T> Optional<T> operatorState(String uid, ListStateDescriptor<T> list) throws Exception {
    // As Flink derives an operator's id, which is fixed by the savepoints that hold it.
    var id = new OperatorID(Hashing.murmur3_128().hashString(uid, UTF_8).asBytes());
    for (OperatorState operator : metadata.getOperatorStates()) {
      OperatorSubtaskState state = operator.getSubtaskStates().get(0);
      if (operator.getOperatorID().equals(id) && state != null) {
        try (var streams = new CloseableRegistry();
            var backend =
                new DefaultOperatorStateBackendBuilder(
                        CLASSES,
                        new ExecutionConfig(),
                        false,
                        state.getManagedOperatorState(),
                        streams)
                    .build()) {
          return Optional.of(backend.getListState(list).get().iterator().next());
        }
      }
    }
    return Optional.empty();
  }
}
