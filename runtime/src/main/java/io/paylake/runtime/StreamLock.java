package io.paylake.runtime;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.paylake.common.config.Config;
import io.paylake.join.start.OtherStreams;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.util.IOUtils;

/**
 * Keeps a second stream from starting. A file lock answers at once for streams that share the
 * warehouse's folder, and is free the moment its holder dies. Any other is known by its heartbeat.
 */
final class StreamLock implements Closeable {
  private static final int ID_LENGTH = 36;

  /** Closing any channel to a file drops the process's lock on it, so none may be opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private final String lockId;

  private StreamLock(Path file, FileChannel channel, String lockId) {
    this.file = file;
    this.channel = channel;
    this.lockId = lockId;
  }

  static StreamLock acquire(Config config, Warehouse warehouse) throws IOException {
    Path named = localFile(config, StreamStatus.idOf(warehouse), "lock");
    Path file =
        Files.createDirectories(named.toAbsolutePath().getParent())
            .toRealPath()
            .resolve(named.getFileName());
    if (!HELD.add(file)) {
      throw OtherStreams.alreadyRunning(warehouse, "");
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, CREATE, READ, WRITE);
      if (channel.tryLock() == null) {
        throw OtherStreams.alreadyRunning(warehouse, "");
      }
      return new StreamLock(file, channel, idIn(channel));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(channel);
      HELD.remove(file);
      throw e;
    }
  }

  /** Returns where this machine keeps a file about a warehouse's stream. */
  static Path localFile(Config config, String warehouseId, String extension) {
    String folder = config.warehouse().path();
    return folder != null && !folder.contains(":/")
        ? Path.of(folder, "stream." + extension)
        : Path.of(System.getProperty("java.io.tmpdir"), "paylake-" + warehouseId + "." + extension);
  }

  private static String idIn(FileChannel channel) throws IOException {
    if (channel.size() != ID_LENGTH) {
      channel.truncate(0).write(US_ASCII.encode(UUID.randomUUID().toString()), 0);
    }
    ByteBuffer id = ByteBuffer.allocate(ID_LENGTH);
    channel.read(id, 0);
    return UUID.fromString(US_ASCII.decode(id.flip()).toString()).toString();
  }

  /** Returns an id of the lock, which its next holder has too. */
  String lockId() {
    return lockId;
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD.remove(file);
  }
}
