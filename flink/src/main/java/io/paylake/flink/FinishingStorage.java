package io.paylake.flink;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.state.CheckpointMetadataOutputStream;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStorage;
import org.apache.flink.runtime.state.CheckpointStorageAccess;
import org.apache.flink.runtime.state.CheckpointStorageFactory;
import org.apache.flink.runtime.state.CheckpointStorageLocation;
import org.apache.flink.runtime.state.CheckpointStorageLocationReference;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStorageAccess;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.jspecify.annotations.Nullable;

/**
 * Flink's file storage, with a step of the subclass's before a checkpoint counts as complete. Flink
 * makes it by its name, on the JobManager and in every task.
 */
public abstract class FinishingStorage
    implements CheckpointStorageFactory<CheckpointStorage>, Serializable {
  /** Runs before any state is read or written. */
  protected abstract void check(ReadableConfig options);

  /** Takes the folder of a checkpoint whose metadata has just been written. */
  protected abstract void finish(String folder) throws IOException;

  @Override
  public final CheckpointStorage createFromConfig(ReadableConfig options, ClassLoader classes) {
    check(options);
    return new Storage(FileSystemCheckpointStorage.createFromConfig(options, classes), this);
  }

  private record Storage(FileSystemCheckpointStorage files, FinishingStorage steps)
      implements CheckpointStorage {
    @Override
    public CompletedCheckpointStorageLocation resolveCheckpoint(String pointer) throws IOException {
      return files.resolveCheckpoint(pointer);
    }

    @Override
    public CheckpointStorageAccess createCheckpointStorage(JobID job) throws IOException {
      return new FsCheckpointStorageAccess(
          files.getCheckpointPath(),
          files.getSavepointPath(),
          job,
          files.getMinFileSizeThreshold(),
          files.getWriteBufferSize()) {
        @Override
        public CheckpointStorageLocation initializeLocationForCheckpoint(long id)
            throws IOException {
          return new Location(super.initializeLocationForCheckpoint(id), steps);
        }

        @Override
        public CheckpointStorageLocation initializeLocationForSavepoint(
            long id, @Nullable String folder) throws IOException {
          return new Location(super.initializeLocationForSavepoint(id, folder), steps);
        }
      };
    }
  }

  private record Location(CheckpointStorageLocation plain, FinishingStorage steps)
      implements CheckpointStorageLocation {
    @Override
    public CheckpointMetadataOutputStream createMetadataOutputStream() throws IOException {
      return new MetadataStream(plain.createMetadataOutputStream(), steps);
    }

    @Override
    public void disposeOnFailure() throws IOException {
      plain.disposeOnFailure();
    }

    @Override
    public CheckpointStorageLocationReference getLocationReference() {
      return plain.getLocationReference();
    }

    @Override
    public CheckpointStateOutputStream createCheckpointStateOutputStream(
        CheckpointedStateScope scope) throws IOException {
      return plain.createCheckpointStateOutputStream(scope);
    }

    @Override
    public boolean canFastDuplicate(StreamStateHandle handle, CheckpointedStateScope scope)
        throws IOException {
      return plain.canFastDuplicate(handle, scope);
    }

    @Override
    public List<StreamStateHandle> duplicate(
        List<StreamStateHandle> handles, CheckpointedStateScope scope) throws IOException {
      return plain.duplicate(handles, scope);
    }
  }

  private static final class MetadataStream extends CheckpointMetadataOutputStream {
    private final CheckpointMetadataOutputStream plain;
    private final FinishingStorage steps;

    MetadataStream(CheckpointMetadataOutputStream plain, FinishingStorage steps) {
      this.plain = plain;
      this.steps = steps;
    }

    @Override
    public CompletedCheckpointStorageLocation closeAndFinalizeCheckpoint() throws IOException {
      CompletedCheckpointStorageLocation completed = plain.closeAndFinalizeCheckpoint();
      steps.finish(completed.getExternalPointer());
      return completed;
    }

    @Override
    public void write(int value) throws IOException {
      plain.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      plain.write(bytes, offset, length);
    }

    @Override
    public long getPos() throws IOException {
      return plain.getPos();
    }

    @Override
    public void flush() throws IOException {
      plain.flush();
    }

    @Override
    public void sync() throws IOException {
      plain.sync();
    }

    @Override
    public void close() throws IOException {
      plain.close();
    }
  }
}
