package io.paylake.join.start;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;

import io.paylake.warehouse.LocalFileIO;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's file storage, with two more steps before a checkpoint in a folder counts as complete. Its
 * metadata gets {@linkplain MetadataFile checksums}, and its folders are forced to disk: Flink
 * forces each file, but not the entry by which it is found after a power cut.
 */
public final class DurableCheckpoints implements CheckpointStorageFactory<CheckpointStorage> {
  private static final Logger LOG = LoggerFactory.getLogger(DurableCheckpoints.class);

  /**
   * The checkpoint's own, and those of its job, its epoch, its warehouse and of all checkpoints.
   */
  private static final int FOLDER_LEVELS = 5;

  @Override
  public CheckpointStorage createFromConfig(ReadableConfig options, ClassLoader classes) {
    return new Storage(FileSystemCheckpointStorage.createFromConfig(options, classes));
  }

  private static void harden(String pointer) throws IOException {
    if (!LocalFileIO.isLocal(pointer)) {
      return;
    }
    Path folder = LocalFileIO.pathOf(pointer);
    Path metadata = folder.resolve("_metadata");
    byte[] bytes = Files.readAllBytes(metadata);
    List<StateFile> files = StateFile.allIn(MetadataFile.parse(bytes, pointer).metadata());
    Files.write(metadata, MetadataFile.trailer(bytes, files), APPEND, SYNC);
    Stream.concat(
            files.stream().map(file -> Path.of(file.path().getParent().getPath())),
            Stream.iterate(folder, Objects::nonNull, Path::getParent).limit(FOLDER_LEVELS))
        .distinct()
        .forEach(DurableCheckpoints::force);
  }

  private static void force(Path folder) {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    } catch (IOException e) {
      // Some network file systems cannot force a folder.
      LOG.debug("{} cannot be forced to disk.", folder, e);
    }
  }

  private record Storage(FileSystemCheckpointStorage files) implements CheckpointStorage {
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
          return new Location(super.initializeLocationForCheckpoint(id));
        }

        @Override
        public CheckpointStorageLocation initializeLocationForSavepoint(
            long id, @Nullable String folder) throws IOException {
          return new Location(super.initializeLocationForSavepoint(id, folder));
        }
      };
    }
  }

  private record Location(CheckpointStorageLocation plain) implements CheckpointStorageLocation {
    @Override
    public CheckpointMetadataOutputStream createMetadataOutputStream() throws IOException {
      return new MetadataStream(plain.createMetadataOutputStream());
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

    MetadataStream(CheckpointMetadataOutputStream plain) {
      this.plain = plain;
    }

    @Override
    public CompletedCheckpointStorageLocation closeAndFinalizeCheckpoint() throws IOException {
      CompletedCheckpointStorageLocation completed = plain.closeAndFinalizeCheckpoint();
      harden(completed.getExternalPointer());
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
