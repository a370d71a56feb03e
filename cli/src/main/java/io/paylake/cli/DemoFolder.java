package io.paylake.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The folder in which the demo works. It takes only a new or empty folder, or one that bears its
 * marker, and there it replaces only what it made. The marker's lock keeps a second demo out.
 */
final class DemoFolder implements AutoCloseable {
  private static final String MARKER = ".paylake-demo";

  private final Path path;
  private final FileChannel marker;

  private DemoFolder(Path path, FileChannel marker) {
    this.path = path;
    this.marker = marker;
  }

  static DemoFolder claim(Path path) {
    try {
      if (Files.exists(path) && !Files.exists(path.resolve(MARKER)) && !isEmptyFolder(path)) {
        throw new ConfigException(
            path + " exists, and the demo did not make it. Name another folder with --dir.");
      }
      Files.createDirectories(path);
      var folder = new DemoFolder(path, FileChannel.open(path.resolve(MARKER), CREATE, WRITE));
      if (folder.marker.tryLock() == null) {
        folder.marker.close();
        throw new PaylakeException(
            "A demo is running in " + path + ". Wait for it, or name another folder with --dir.");
      }
      FileUtils.deleteDirectory(folder.warehouse().toFile());
      FileUtils.deleteDirectory(folder.kafka().toFile());
      return folder;
    } catch (IOException e) {
      throw new PaylakeException(
          "The demo cannot write to " + path + " (" + e + "). Name another folder with --dir.", e);
    }
  }

  private static boolean isEmptyFolder(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.findAny().isEmpty();
    }
  }

  Path config() {
    return path.resolve("paylake.yaml");
  }

  Path warehouse() {
    return path.resolve("warehouse");
  }

  Path kafka() {
    return path.resolve("kafka");
  }

  /** Removes the broker's data, and leaves the rest to explore. */
  @Override
  public void close() throws IOException {
    try (marker) {
      FileUtils.deleteDirectory(kafka().toFile());
    }
  }
}
