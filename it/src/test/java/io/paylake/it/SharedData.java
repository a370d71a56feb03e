package io.paylake.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public data that may not be copied into the project, in {@code ../shared/data} beside it. */
public final class SharedData {
  private SharedData() {}

  /** Returns the file's absolute path, or skips the test when it is absent. */
  public static Path file(String name) {
    Path file = Path.of("../../shared/data", name).toAbsolutePath().normalize();
    assumeTrue(Files.exists(file), () -> file + " is absent; it is not part of the repository.");
    return file;
  }
}
