package io.paylake.join.start;

import io.paylake.join.commit.CommitterStateReader;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitLineage;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/** A checkpoint or savepoint of the stream, all of whose files are there. */
record SavedState(String path, long id, CommitLineage lineage) {

  /** The state cannot be restored, for the reason in the message. */
  static final class Unusable extends Exception {
    Unusable(String reason) {
      super(reason);
    }
  }

  static SavedState fitting(String path, Warehouse warehouse) throws Unusable {
    SavedState saved = read(path);
    Optional<String> misfit = saved.lineage().misfit(warehouse);
    if (misfit.isPresent()) {
      throw new Unusable(misfit.get());
    }
    return saved;
  }

  private static SavedState read(String path) throws Unusable {
    try {
      var location = AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
      try (var in = new DataInputStream(location.getMetadataHandle().openInputStream())) {
        ClassLoader classes = Thread.currentThread().getContextClassLoader();
        CheckpointMetadata metadata =
            Checkpoints.loadCheckpointMetadata(in, classes, location.getExternalPointer());
        requireFiles(metadata);
        return new SavedState(
            path, metadata.getCheckpointId(), CommitterStateReader.lineageIn(metadata));
      }
    } catch (Exception e) {
      throw new Unusable("it cannot be read (" + ExceptionUtils.getRootCauseMessage(e) + ")");
    }
  }

  /** Flink would restart without end over a file that is missing. */
  private static void requireFiles(CheckpointMetadata metadata) throws IOException {
    for (OperatorState operator : metadata.getOperatorStates()) {
      for (OperatorSubtaskState subtask : operator.getStates()) {
        for (StreamStateHandle file : filesOf(subtask)) {
          file.openInputStream().close();
        }
      }
    }
  }

  private static List<StreamStateHandle> filesOf(OperatorSubtaskState subtask) {
    List<StreamStateHandle> files = new ArrayList<>(subtask.getManagedOperatorState());
    for (KeyedStateHandle keyed : subtask.getManagedKeyedState()) {
      if (keyed instanceof IncrementalRemoteKeyedStateHandle incremental) {
        files.add(incremental.getMetaDataStateHandle());
        incremental.getSharedState().forEach(file -> files.add(file.getHandle()));
        incremental.getPrivateState().forEach(file -> files.add(file.getHandle()));
      } else if (keyed instanceof StreamStateHandle whole) {
        files.add(whole);
      }
    }
    return files;
  }
}
