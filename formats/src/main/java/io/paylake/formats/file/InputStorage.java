package io.paylake.formats.file;

import io.paylake.common.FileContent;
import io.paylake.common.LocalCopies;
import io.paylake.common.config.ConfigException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.function.IOFunction;

/**
 * Reads input files, on disk or in S3. The object {@code s3://bucket/key} goes by the relative path
 * {@code s3:/bucket/key}, which no local input has, and is read from a local copy.
 */
public final class InputStorage {
  private static final String S3 = "s3:/";

  /** What tells, without reading a file, whether it has changed. */
  public record Stamp(long bytes, long modified) {}

  /** S3 is out of reach for now, which says nothing about the file. */
  public static final class Unreachable extends IOException {
    Unreachable(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private InputStorage() {}

  public static boolean isInS3(Path file) {
    return file.toString().startsWith(S3);
  }

  /** Returns a file's name as users write it. */
  public static String nameOf(Path file) {
    return isInS3(file) ? "s3://" + file.toString().substring(S3.length()) : file.toString();
  }

  /** Returns the objects whose names start with a text such as {@code s3://bucket/exports/}. */
  public static Map<String, Stamp> objectsAt(String prefix) throws IOException {
    return S3Objects.list(prefix);
  }

  /** Returns the path that stands for an object. */
  public static Path pathOf(String object) {
    try {
      return Path.of(object);
    } catch (InvalidPathException e) {
      throw new ConfigException(
          "The name of "
              + object
              + " has letters that this locale lacks. Run paylake with LC_ALL=C.UTF-8.",
          e);
    }
  }

  public static Stamp stampOf(Path file) throws IOException {
    if (isInS3(file)) {
      return S3Objects.head(nameOf(file)).stamp();
    }
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return new Stamp(attributes.size(), attributes.lastModifiedTime().toMillis());
  }

  public static boolean exists(Path file) throws IOException {
    try {
      stampOf(file);
      return true;
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  public static FileContent contentOf(Path file) throws IOException {
    var checksum = new CRC32C();
    var sink = new CheckedOutputStream(OutputStream.nullOutputStream(), checksum);
    long size = open(file, local -> Files.copy(local, sink));
    return new FileContent(file, size, checksum.getValue());
  }

  /**
   * Gives an opener a local path. A copy may be deleted afterwards, but what is open stays
   * readable.
   */
  static <T> T open(Path file, IOFunction<Path, T> opener) throws IOException {
    if (!isInS3(file)) {
      return opener.apply(file);
    }
    S3Objects.Head object = S3Objects.head(nameOf(file));
    String version = nameOf(file) + " " + object.tag();
    LocalCopies copies = LocalCopies.shared();
    try {
      return opener.apply(
          copies.acquire(
              version, object.stamp().bytes(), to -> S3Objects.download(nameOf(file), to)));
    } finally {
      copies.release(List.of(version));
    }
  }
}
