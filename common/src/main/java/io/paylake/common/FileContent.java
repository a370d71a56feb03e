package io.paylake.common;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** A file's path, and enough of its content to tell when that changes. */
public record FileContent(Path path, long size, long checksum) {

  /**
   * Gives contents their {@link FileState}s. Those that are new are numbered in the order given.
   */
  public interface Numbering extends Serializable {
    List<FileState> statesOf(List<FileContent> contents);
  }
}
