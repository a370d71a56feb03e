package io.paylake.runtime;

import io.paylake.common.config.Config;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** The file that tells an embedded stream's owner the address of its Flink, with the secret. */
record WebAddressFile(Path path) {
  static WebAddressFile of(Config config, String warehouseId) {
    return new WebAddressFile(StreamLock.localFile(config, warehouseId, "url"));
  }

  /** Writes the file, and returns what deletes it. */
  Closeable write(String secretAddress) throws IOException {
    // Only its owner can read a temporary file, from the moment that it exists.
    Path draft = Files.createTempFile(path.toAbsolutePath().getParent(), "stream", ".url");
    Files.move(
        Files.writeString(draft, secretAddress + "\n"), path, StandardCopyOption.ATOMIC_MOVE);
    return () -> Files.deleteIfExists(path);
  }

  /** Returns whether the file may be there, but is not for this user to read. */
  boolean isAnothers() {
    return !Files.notExists(path) && !(Files.isRegularFile(path) && Files.isReadable(path));
  }

  /** Returns the secret as a path, if this user may read it and it belongs to this address. */
  Optional<String> secretPathAt(URI address) {
    try {
      URI own = new URI(Files.readString(path).strip());
      boolean same =
          own.getPort() == address.getPort()
              && address.getRawPath().isEmpty()
              && address.getHost().replaceFirst("^localhost$", "127.0.0.1").equals(own.getHost());
      return same ? Optional.of(own.getRawPath().replaceFirst("/$", "")) : Optional.empty();
    } catch (IOException | URISyntaxException unknown) {
      return Optional.empty();
    }
  }
}
