package io.paylake.join.start;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One warehouse's checkpoints and final savepoints: {@code <path>/<warehouse id>/epoch-<n>/}.
 * Within an epoch their ids only rise, since each job goes on from the id that it restored.
 */
final class CheckpointFolder {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointFolder.class);
  private static final String METADATA = "_metadata";

  private final Path root;
  private final FileSystem files;

  /** A complete checkpoint or savepoint, and the folder that holds all of its files. */
  record Saved(long id, Path path, Path owner) {}

  CheckpointFolder(String path, String warehouseId) throws IOException {
    Path base = path.startsWith("/") ? Path.fromLocalFile(new File(path)) : new Path(path);
    this.root = new Path(base, warehouseId);
    this.files = root.getFileSystem();
  }

  Path ofEpoch(long epoch) {
    return new Path(root, "epoch-" + epoch);
  }

  Optional<Saved> newest(long epoch) throws IOException {
    List<Saved> found = new ArrayList<>();
    for (Path owner : children(ofEpoch(epoch))) {
      List<Path> candidates = new ArrayList<>(children(owner));
      candidates.add(owner);
      for (Path candidate : candidates) {
        if (files.exists(new Path(candidate, METADATA))) {
          read(candidate, owner).ifPresent(found::add);
        }
      }
    }
    return found.stream().max(Comparator.comparingLong(Saved::id));
  }

  private Optional<Saved> read(Path folder, Path owner) {
    try (var in = new DataInputStream(files.open(new Path(folder, METADATA)))) {
      ClassLoader classes = Thread.currentThread().getContextClassLoader();
      long id =
          Checkpoints.loadCheckpointMetadata(in, classes, folder.toString()).getCheckpointId();
      return Optional.of(new Saved(id, folder, owner));
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "The checkpoint in {} cannot be read ({}), and is passed over.", folder, e.toString());
      return Optional.empty();
    }
  }

  /**
   * Deletes what earlier jobs left, except one folder. A job's checkpoints never refer to another
   * job's files, because none claims the state that it restores.
   */
  void deleteAllBut(Optional<Path> kept) throws IOException {
    for (Path epoch : children(root)) {
      for (Path owner : children(epoch)) {
        if (!kept.equals(Optional.of(owner))) {
          files.delete(owner, true);
        }
      }
    }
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
