package io.paylake.ingest.source;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.flink.connector.file.src.FileSourceSplit;

/** Names a file by its path and content, so that a changed file is a new split. */
final class FileVersion {
  private FileVersion() {}

  static FileSourceSplit splitOf(Path file) throws IOException {
    long modified = Files.getLastModifiedTime(file).toMillis();
    var checksum = new CRC32C();
    long size =
        Files.copy(file, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    String id = size + ":" + checksum.getValue() + ":" + file;
    var path = new org.apache.flink.core.fs.Path(file.toUri());
    return new FileSourceSplit(id, path, 0, size, modified, size);
  }

  static Path fileOf(String splitId) {
    return Path.of(splitId.split(":", 3)[2]);
  }

  /** Returns whether the file still has the content that the split stands for. */
  static boolean isCurrent(FileSourceSplit split) throws IOException {
    Path file = fileOf(split.splitId());
    return Files.exists(file) && splitOf(file).splitId().equals(split.splitId());
  }
}
