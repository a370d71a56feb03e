package io.paylake.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/** A temporary folder. Only success deletes it, so that a failure leaves its evidence. */
public record Scratch(Path path) {
  public static Scratch create(String benchmark) throws IOException {
    return new Scratch(Files.createTempDirectory("paylake-" + benchmark + "-"));
  }

  /** Makes a new folder inside this one. */
  public Scratch folder(String name) throws IOException {
    return new Scratch(Files.createTempDirectory(path, name + "-"));
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  public void delete() throws IOException {
    FileUtils.deleteDirectory(path.toFile());
  }
}
