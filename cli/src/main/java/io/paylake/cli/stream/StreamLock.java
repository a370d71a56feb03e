package io.paylake.cli.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.Lease;
import io.paylake.warehouse.stream.Refusal;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.io.PrintWriter;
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
 * warehouse's folder, and is free the moment its holder dies. Any other is known by its lease.
 */
final class StreamLock implements AutoCloseable {
  private static final int ID_LENGTH = 36;
  private static final long POLL_MILLIS = 500;

  /** Closing any channel to a file drops the process's lock on it, so none may be opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private final String place;

  private StreamLock(Path file, FileChannel channel, String place) {
    this.file = file;
    this.channel = channel;
    this.place = place;
  }

  static StreamLock acquire(Config config, Warehouse warehouse) throws IOException {
    String folder = config.warehouse().path();
    Path file =
        folder != null && !folder.contains(":/")
            ? Files.createDirectories(Path.of(folder)).toRealPath().resolve("stream.lock")
            : Path.of(System.getProperty("java.io.tmpdir"))
                .resolve("paylake-" + StreamStatus.idOf(warehouse) + ".lock");
    if (!HELD.add(file)) {
      throw alreadyRunning(warehouse, "");
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, CREATE, READ, WRITE);
      if (channel.tryLock() == null) {
        throw alreadyRunning(warehouse, "");
      }
      return new StreamLock(file, channel, idIn(channel));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(channel);
      HELD.remove(file);
      throw e;
    }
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
  String place() {
    return place;
  }

  /** Waits until a stream elsewhere is known to have ended, and refuses if it commits meanwhile. */
  StreamStatus awaitOthers(Warehouse warehouse, PrintWriter err) throws InterruptedException {
    StreamStatus status = StreamStatus.read(warehouse);
    Lease first = status.lease();
    if (first == null || first.place().equals(place)) {
      return status;
    }
    if (status.isRunning(System.currentTimeMillis())) {
      err.printf(
          "A stream elsewhere wrote here lately. Waiting until %s to see that it has ended.%n",
          Times.format(first.expiresAt()));
    }
    while (status.isRunning(System.currentTimeMillis())) {
      if (!first.equals(status.lease())) {
        throw alreadyRunning(warehouse, " from another machine or folder");
      }
      Thread.sleep(POLL_MILLIS);
      status = StreamStatus.read(warehouse);
    }
    return status;
  }

  private static Refusal alreadyRunning(Warehouse warehouse, String where) {
    return new Refusal(
        "Another stream is writing the warehouse in %s%s. Only one may: stop it first."
            .formatted(warehouse.describe(), where));
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD.remove(file);
  }
}
