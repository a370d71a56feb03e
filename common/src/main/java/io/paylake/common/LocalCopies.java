package io.paylake.common;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Copies of remote files, for readers that need local ones. A location must stand for one content,
 * so that a copy serves every later reader. Beyond a bound, those that have been out of use longest
 * are deleted, but for the last.
 */
public final class LocalCopies {
  private static final long MOST_BYTES = 2L << 30;
  private static @Nullable LocalCopies shared;

  private final Path folder;
  private final long mostBytes;
  private final Map<String, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  /** Writes a remote file to a path. */
  public interface Fetch {
    void to(Path target) throws IOException;
  }

  private static final class Copy {
    final Path path;
    final long bytes;
    int users;
    boolean whole;

    Copy(Path path, long bytes) {
      this.path = path;
      this.bytes = bytes;
    }
  }

  LocalCopies(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  /** Returns those of this process, in a private folder that goes when it exits. */
  public static synchronized LocalCopies shared() {
    if (shared == null) {
      try {
        Path folder = Files.createTempDirectory("paylake-copies");
        folder.toFile().deleteOnExit();
        shared = new LocalCopies(folder, MOST_BYTES);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** Deletes the shared copies that nobody reads. A cluster's processes outlive their jobs. */
  public static synchronized void dropUnused() {
    if (shared != null) {
      shared.shrinkTo(0, 0);
    }
  }

  /** Returns a file's copy, which stays until it is released. Release it after a failure too. */
  public Path acquire(String location, long size, Fetch fetch) throws IOException {
    Copy copy = reserve(location, size);
    synchronized (copy) {
      if (!copy.whole) {
        Files.deleteIfExists(copy.path);
        fetch.to(copy.path);
        copy.whole = true;
      }
    }
    return copy.path;
  }

  private synchronized Copy reserve(String location, long size) {
    Copy copy = copies.get(location);
    if (copy == null) {
      copy = new Copy(folder.resolve(UUID.randomUUID().toString()), size);
      // Unlike a shutdown hook, this does not keep an ended job's classes in memory.
      copy.path.toFile().deleteOnExit();
      copies.put(location, copy);
      bytes += size;
    }
    copy.users++;
    return copy;
  }

  /** Takes a location once for each time that it was acquired. */
  public synchronized void release(Collection<String> locations) {
    locations.stream().map(copies::get).forEach(copy -> copy.users--);
    shrinkTo(mostBytes, 1);
  }

  private synchronized void shrinkTo(long bound, int leastCopies) {
    for (Iterator<Copy> each = copies.values().iterator();
        bytes > bound && copies.size() > leastCopies && each.hasNext(); ) {
      Copy copy = each.next();
      if (copy.users == 0) {
        delete(copy.path);
        bytes -= copy.bytes;
        each.remove();
      }
    }
  }

  private static void delete(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
