package io.paylake.join.start;

import io.paylake.common.PaylakeException;
import io.paylake.flink.CheckpointContents;
import io.paylake.join.commit.CommitterStateReader;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitLineage;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A checkpoint or savepoint of the stream. */
record SavedState(String path, MetadataFile file, CommitLineage lineage) {
  /** The state cannot be restored, for the reason in the message. */
  static final class Unusable extends Exception {
    Unusable(String reason) {
      super(reason);
    }
  }

  /** Returns the state at a path if it fits the tables and all of its files are sound. */
  static SavedState fitting(String path, Warehouse warehouse) throws Unusable {
    SavedState saved = read(path);
    saved.requireUsable(warehouse);
    return saved;
  }

  /** Reads the metadata, and what the committer knew. */
  static SavedState read(String path) throws Unusable {
    MetadataFile file = metadataAt(path);
    try {
      return new SavedState(path, file, CommitterStateReader.lineageIn(file.contents()));
    } catch (Exception e) {
      // A damaged file is the likely cause, and has a name.
      verify(path, file);
      throw new Unusable("it cannot be read (" + ExceptionUtils.getRootCauseMessage(e) + ")");
    }
  }

  private static MetadataFile metadataAt(String path) throws Unusable {
    try {
      CheckpointContents.Unparsed file = CheckpointContents.fetch(path);
      return MetadataFile.parse(file.bytes(), file.folder());
    } catch (IOException | RuntimeException e) {
      if (String.valueOf(e.getMessage()).startsWith("Unrecognized checkpoint version")) {
        throw new Unusable(
            "it cannot be read (its file _metadata is damaged, or a newer Flink than this one wrote it)");
      }
      throw new Unusable(
          "it cannot be read (its file _metadata: " + ExceptionUtils.getRootCauseMessage(e) + ")");
    }
  }

  long id() {
    return file.contents().id();
  }

  void requireUsable(Warehouse warehouse) throws Unusable {
    Optional<String> misfit = lineage.misfit(warehouse);
    if (misfit.isPresent()) {
      throw new Unusable(misfit.get());
    }
    verify(path, file);
  }

  private static void verify(String path, MetadataFile file) throws Unusable {
    try {
      StateVerifier.verify(file);
    } catch (IOException e) {
      throw new PaylakeException(
          "The checkpoint %s cannot be checked (%s). Try again once that is mended."
              .formatted(path, e),
          e);
    }
  }
}
