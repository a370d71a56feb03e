package io.paylake.common;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** A file's path, and enough of its content to tell when that changes. */
public record FileContent(Path path, long size, long checksum) {

  public static FileContent of(Path file) throws IOException {
    var checksum = new CRC32C();
    long size =
        Files.copy(file, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    return new FileContent(file, size, checksum.getValue());
  }

  /**
   * Gives contents their {@link FileState}s. Those that are new are numbered in the order given.
   */
  public interface Numbering extends Serializable {
    List<FileState> statesOf(List<FileContent> contents);
  }
}
