package io.paylake.warehouse;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Local files, without Hadoop's checksum files and child processes. A closed file is on the disk,
 * so that a power cut cannot leave the catalog pointing at half of one.
 */
public final class LocalFileIO implements SupportsPrefixOperations {
  private static final int BUFFER_BYTES = 64 * 1024;

  /** Returns whether a location is on this machine's file system. */
  public static boolean isLocal(String location) {
    return location.startsWith("/") || location.startsWith("file:");
  }

  /** Returns the path of a local location. Iceberg's locations are not percent-encoded. */
  public static Path pathOf(String location) {
    return Path.of(location.startsWith("file:") ? location.substring("file:".length()) : location);
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Source(location, org.apache.iceberg.Files.localInput(pathOf(location).toFile()));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Target(location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(pathOf(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lists the files under a folder, spelling their locations as the folder is spelt. */
  @Override
  public List<FileInfo> listPrefix(String folder) {
    Path root = pathOf(folder);
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    String prefix = folder.endsWith("/") ? folder : folder + "/";
    try (Stream<Path> children = Files.list(root)) {
      // File's methods tolerate a file that a concurrent commit deletes; Files.walk does not.
      return children
          .map(Path::toFile)
          .flatMap(child -> describe(prefix + child.getName(), child))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Stream<FileInfo> describe(String location, File file) {
    return file.isDirectory()
        ? listPrefix(location).stream()
        : Stream.of(new FileInfo(location, file.length(), file.lastModified()));
  }

  @Override
  public void deletePrefix(String folder) {
    listPrefix(folder).forEach(file -> deleteFile(file.location()));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** It keeps the location as it was spelt, since a catalog compares those at each commit. */
  private record Source(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }

    @Override
    public String toString() {
      return location;
    }
  }

  private record Target(String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return open(CREATE_NEW, WRITE);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(CREATE, TRUNCATE_EXISTING, WRITE);
    }

    @Override
    public InputFile toInputFile() {
      return new LocalFileIO().newInputFile(location);
    }

    private PositionOutputStream open(OpenOption... options) {
      Path path = pathOf(location);
      try {
        Files.createDirectories(path.getParent());
        return new SyncedStream(FileChannel.open(path, options));
      } catch (FileAlreadyExistsException e) {
        throw new AlreadyExistsException(e, "File already exists: %s", e.getFile());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class SyncedStream extends PositionOutputStream {
    private final FileChannel channel;
    private final OutputStream out;
    private long position;
    private boolean closed;

    SyncedStream(FileChannel channel) {
      this.channel = channel;
      this.out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        try (channel) {
          out.flush();
          channel.force(true);
        }
      }
    }
  }
}
