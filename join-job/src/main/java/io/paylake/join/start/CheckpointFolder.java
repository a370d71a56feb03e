package io.paylake.join.start;

import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitMark;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;

/**
 * One warehouse's checkpoints and final savepoints: {@code <path>/<warehouse id>/epoch-<n>/}. In
 * there, each job has a folder of checkpoints, and each savepoint a folder of its own.
 */
final class CheckpointFolder {
  private final Path root;
  private final FileSystem files;

  CheckpointFolder(String path, String warehouseId) throws IOException {
    Path base = path.startsWith("/") ? Path.fromLocalFile(new File(path)) : new Path(path);
    this.root = new Path(base, warehouseId);
    try {
      this.files = root.getFileSystem();
    } catch (UnsupportedFileSystemSchemeException e) {
      throw new ConfigException(
          ("checkpoints.path is in a file system that Flink has no plugin for here (%s). Name a"
                  + " folder, or set FLINK_PLUGINS_DIR to the plugins of a Flink distribution that"
                  + " has it.")
              .formatted(base.toUri().getScheme()));
    }
  }

  Path ofEpoch(long epoch) {
    return new Path(root, "epoch-" + epoch);
  }

  /** Returns the newest state that fits the tables, and says why each other one is passed over. */
  Optional<SavedState> newestFitting(
      Warehouse warehouse, CommitMark last, BiConsumer<String, String> passedOver)
      throws IOException {
    List<SavedState> found = new ArrayList<>();
    for (String path : saved(last.epoch())) {
      try {
        found.add(SavedState.read(path));
      } catch (SavedState.Unusable e) {
        passedOver.accept(path, String.valueOf(e.getMessage()));
      }
    }
    found.sort(Comparator.comparingLong(SavedState::id).reversed());
    for (SavedState saved : found) {
      try {
        saved.requireUsable(warehouse);
        return Optional.of(saved);
      } catch (SavedState.Unusable e) {
        passedOver.accept(saved.path(), String.valueOf(e.getMessage()));
      }
    }
    return Optional.empty();
  }

  /** Returns an epoch's complete checkpoints and savepoints. */
  private List<String> saved(long epoch) throws IOException {
    List<String> found = new ArrayList<>();
    for (Path owner : children(ofEpoch(epoch))) {
      List<Path> candidates = new ArrayList<>(children(owner));
      candidates.add(owner);
      for (Path candidate : candidates) {
        if (files.exists(new Path(candidate, "_metadata"))) {
          found.add(candidate.toString());
        }
      }
    }
    return found;
  }

  /**
   * Returns the folders of all jobs and savepoints. None refers to another's files, because no job
   * claims the state that it restores.
   */
  List<String> owners() throws IOException {
    List<String> owners = new ArrayList<>();
    for (Path epoch : children(root)) {
      children(epoch).forEach(owner -> owners.add(owner.toString()));
    }
    return owners;
  }

  private List<Path> children(Path folder) throws IOException {
    List<Path> folders = new ArrayList<>();
    FileStatus[] entries = files.exists(folder) ? files.listStatus(folder) : null;
    for (FileStatus entry : entries == null ? new FileStatus[0] : entries) {
      if (entry.isDir()) {
        folders.add(entry.getPath());
      }
    }
    return folders;
  }
}
