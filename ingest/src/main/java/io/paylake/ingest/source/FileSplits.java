package io.paylake.ingest.source;

import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.formats.file.InputStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * Names a file by its path and content, so that a changed file is a new split. An id is {@code
 * size:checksum@state:path}; those of format 1 have no state.
 */
final class FileSplits {

  private FileSplits() {}

  static FileSourceSplit of(FileContent content, FileState state) {
    String id =
        "%s:%s@%s:%s".formatted(content.size(), content.checksum(), state.packed(), content.path());
    var path = new org.apache.flink.core.fs.Path(content.path().toUri());
    return new FileSourceSplit(id, path, 0, content.size(), 0, content.size());
  }

  static Path fileOf(String splitId) {
    return Path.of(splitId.split(":", 3)[2]);
  }

  static FileState stateOf(String splitId) {
    String[] checksumAndState = splitId.split(":", 3)[1].split("@", 2);
    return checksumAndState.length == 1
        ? FileState.NONE
        : FileState.unpack(Long.parseLong(checksumAndState[1]));
  }

  /** Returns whether a split of some file stands for this content of it. */
  static boolean standsFor(@Nullable String splitId, FileContent content) {
    return haveSameContent(of(content, FileState.NONE).splitId(), splitId);
  }

  /** Compares two splits of one file. */
  static boolean haveSameContent(String splitId, @Nullable String other) {
    return other != null && contentIn(splitId).equals(contentIn(other));
  }

  private static List<String> contentIn(String splitId) {
    return List.of(splitId.split("[:@]", 3)).subList(0, 2);
  }

  /** Returns whether the file still has the content that the split stands for. */
  static boolean isCurrent(FileSourceSplit split) throws IOException {
    Path file = fileOf(split.splitId());
    return InputStorage.exists(file) && standsFor(split.splitId(), InputStorage.contentOf(file));
  }
}
