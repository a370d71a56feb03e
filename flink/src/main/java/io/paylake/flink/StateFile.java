package io.paylake.flink;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;

/**
 * A file that a checkpoint's metadata refers to. Small ones lie inside the metadata, and are not
 * listed.
 */
public final class StateFile {
  private final FileStateHandle handle;
  private final boolean isSst;

  private StateFile(FileStateHandle handle, boolean isSst) {
    this.handle = handle;
    this.isSst = isSst;
  }

  static List<StateFile> allIn(CheckpointMetadata metadata) {
    List<StateFile> files = new ArrayList<>();
    for (OperatorState operator : metadata.getOperatorStates()) {
      for (OperatorSubtaskState subtask : operator.getStates()) {
        Stream.concat(
                subtask.getManagedOperatorState().stream(), subtask.getRawOperatorState().stream())
            .forEach(state -> add(state.getDelegateStateHandle(), "", files));
        Stream.concat(subtask.getManagedKeyedState().stream(), subtask.getRawKeyedState().stream())
            .forEach(state -> addKeyed(state, files));
      }
    }
    return files;
  }

  private static void addKeyed(KeyedStateHandle keyed, List<StateFile> files) {
    if (keyed instanceof IncrementalRemoteKeyedStateHandle incremental) {
      add(incremental.getMetaDataStateHandle(), "", files);
      Stream.concat(incremental.getSharedState().stream(), incremental.getPrivateState().stream())
          .forEach(file -> add(file.getHandle(), file.getLocalPath(), files));
    } else if (keyed instanceof KeyGroupsStateHandle whole) {
      add(whole.getDelegateStateHandle(), "", files);
    }
  }

  private static void add(StreamStateHandle handle, String nameInRocksDb, List<StateFile> files) {
    if (handle instanceof FileStateHandle file) {
      files.add(new StateFile(file, nameInRocksDb.endsWith(".sst")));
    }
  }

  /** Returns whether it is one of RocksDB's table files, which carry checksums of their own. */
  public boolean isSst() {
    return isSst;
  }

  /** Returns the size that the metadata gives, which is negative if it is unknown. */
  public long bytes() {
    return handle.getStateSize();
  }

  public InputStream open() throws IOException {
    return handle.openInputStream();
  }

  public Path path() {
    return handle.getFilePath();
  }

  /** Returns its name, which is unique, and stays when a savepoint is moved. */
  public String name() {
    return path().getName();
  }

  public long checksum() throws IOException {
    try (var in = new CheckedInputStream(open(), new CRC32C())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }
}
