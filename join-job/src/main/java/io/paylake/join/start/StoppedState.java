package io.paylake.join.start;

import io.paylake.common.config.Config;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.StreamWriter;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** What a repair or a copy does with the state of a stream that has stopped. */
public record StoppedState(Config config, Warehouse warehouse) {
  /**
   * Makes any commit that the newest checkpoint still owes, so that no file of the stream is left
   * to commit.
   */
  public void finishCommits() throws IOException {
    FreshStart fresh = FreshStart.plan(warehouse, StreamStatus.read(warehouse));
    CommitMark last = fresh.lastCommit();
    Optional<SavedState> saved = last == null ? Optional.empty() : newest(last);
    StreamWriter.finish(warehouse, saved.map(SavedState::lineage).orElse(fresh.lineage()));
  }

  /**
   * Copies the savepoint that ends at a commit to another warehouse's checkpoints, and returns
   * whether there is one. A checkpoint will not do, since it names its files by absolute paths.
   */
  public boolean copySavepoint(CommitMark last, Config target, String targetId) throws IOException {
    Optional<Path> savepoint =
        newest(last)
            .filter(
                saved ->
                    saved.id() == last.checkpointId()
                        && StreamStatus.read(warehouse).heartbeat() == null)
            .map(saved -> new Path(saved.path()))
            .filter(path -> path.getName().startsWith("savepoint-"));
    if (savepoint.isEmpty()) {
      return false;
    }
    var folder = new CheckpointFolder(target.checkpoints().path(), targetId);
    var copy = new Path(folder.ofEpoch(last.epoch()), savepoint.get().getName());
    FileSystem from = savepoint.get().getFileSystem();
    for (FileStatus file : from.listStatus(savepoint.get())) {
      try (var in = from.open(file.getPath());
          var out =
              copy.getFileSystem()
                  .create(
                      new Path(copy, file.getPath().getName()), FileSystem.WriteMode.OVERWRITE)) {
        in.transferTo(out);
        out.sync();
      }
    }
    for (String other : folder.owners()) {
      if (!new Path(other).getName().equals(copy.getName())) {
        copy.getFileSystem().delete(new Path(other), true);
      }
    }
    return true;
  }

  private Optional<SavedState> newest(CommitMark last) throws IOException {
    return new CheckpointFolder(config.checkpoints().path(), StreamStatus.idOf(warehouse))
        .newestFitting(warehouse, last, (path, why) -> {});
  }
}
