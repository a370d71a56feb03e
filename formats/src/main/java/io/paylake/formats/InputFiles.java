package io.paylake.formats;

import com.google.common.collect.Streams;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.file.InputStorage;
import io.paylake.formats.file.InputStorage.Stamp;
import io.paylake.formats.file.RotatedName;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds the files that an input names. */
public final class InputFiles {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** What tools leave beside their output, or write before they rename it. */
  private static final Pattern NOT_DATA =
      Pattern.compile("(?is)[._~].*|.*(~|\\.(tmp|temp|part|crdownload|inprogress|crc|_copying_))");

  /** By name, with the rotations of a file before it, oldest first. */
  public static final Comparator<Path> ORDER =
      Comparator.comparing(
              RotatedName::of,
              Comparator.comparing(RotatedName::original).thenComparingLong(name -> -name.age()))
          .thenComparing(Comparator.naturalOrder());

  private InputFiles() {}

  /** Returns the files, sorted; none if nothing matches. A file that is named outright is kept. */
  public static List<Path> list(SourceConfig.Files source) {
    return List.copyOf(list(source, false).keySet());
  }

  private static SortedMap<Path, Stamp> list(SourceConfig.Files source, boolean rotations) {
    UnaryOperator<Path> original =
        rotations ? file -> RotatedName.of(file).original() : file -> file;
    SortedMap<Path, Stamp> files = new TreeMap<>(ORDER);
    for (String pattern : source.patterns()) {
      try {
        if (pattern.startsWith("s3:/")) {
          addObjects(pattern, original, files);
        } else {
          addLocal(pattern, original, files);
        }
      } catch (PatternSyntaxException e) {
        throw new ConfigException(pattern + " is not a valid glob: " + e.getDescription() + ".");
      } catch (IOException e) {
        throw new PaylakeException(
            pattern + " cannot be listed: " + (pattern.startsWith("s3:/") ? e.getMessage() : e), e);
      }
    }
    return files;
  }

  /**
   * Adds the rotations of the files, which may hold rows that were written just before they were
   * renamed.
   */
  public static SortedMap<Path, Stamp> listWithRotations(SourceConfig.Files source) {
    return list(source, true);
  }

  private static void addLocal(String pattern, UnaryOperator<Path> original, Map<Path, Stamp> files)
      throws IOException {
    if (!pattern.startsWith("/") && pattern.contains(":/")) {
      throw new ConfigException(
          pattern
              + " is neither a local path nor an s3:// address. Copy or mount the files first.");
    }
    Path path = Path.of(pattern);
    if (Files.isDirectory(path)) {
      walk(path, Integer.MAX_VALUE, file -> true, files);
    } else if (Files.isRegularFile(path)) {
      files.put(path, InputStorage.stampOf(path));
      Path folder = path.toAbsolutePath().getParent();
      if (folder != null && Files.isReadable(folder)) {
        walk(
            folder,
            1,
            file -> !original.apply(file).equals(file) && original.apply(file).equals(path),
            files);
      }
    } else if (WILDCARD.matcher(pattern).find()) {
      Glob glob = Glob.of(pattern);
      walk(
          glob.base,
          glob.depth,
          file -> glob.matches(file) || glob.matches(original.apply(file)),
          files);
    }
  }

  private static void addObjects(
      String pattern, UnaryOperator<Path> original, Map<Path, Stamp> files) throws IOException {
    Path path = Path.of(pattern);
    Glob glob = WILDCARD.matcher(pattern).find() ? Glob.of(pattern) : null;
    Path base = glob == null ? path : glob.base;
    InputStorage.objectsAt(WILDCARD.split(pattern, 2)[0])
        .forEach(
            (name, stamp) -> {
              Path file = InputStorage.pathOf(name);
              boolean isNamed = file.equals(path) || original.apply(file).equals(path);
              boolean isFound =
                  file.startsWith(base)
                      && Streams.stream(base.relativize(file)).allMatch(InputFiles::isData)
                      && (glob == null || glob.matches(file) || glob.matches(original.apply(file)));
              if (isNamed || isFound) {
                if (!InputStorage.nameOf(file).equals(name)) {
                  throw new ConfigException(
                      name
                          + " cannot be read, since its name has two slashes in a row. Rename it.");
                }
                files.put(file, stamp);
              }
            });
  }

  /** A pattern, split into the folder before its first wildcard and what is to match below that. */
  private record Glob(Path base, PathMatcher below, int depth) {
    static Glob of(String pattern) {
      int slash = pattern.lastIndexOf('/', WILDCARD.split(pattern, 2)[0].length());
      Path base = Path.of(pattern.substring(0, slash + 1));
      // In a shell, a/**/b also matches a/b.
      String glob = pattern.substring(slash + 1).replace("**/", "{**/,}");
      int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
      return new Glob(base, base.getFileSystem().getPathMatcher("glob:" + glob), depth);
    }

    boolean matches(Path file) {
      return below.matches(base.relativize(file));
    }
  }

  private static void walk(Path base, int depth, PathMatcher wanted, Map<Path, Stamp> files)
      throws IOException {
    Files.walkFileTree(
        base,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        depth,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean enter = folder.equals(base) || isData(folder);
            return enter ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && isData(file) && wanted.matches(file)) {
              files.put(
                  file, new Stamp(attributes.size(), attributes.lastModifiedTime().toMillis()));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException || e instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
  }

  private static boolean isData(Path path) {
    return !NOT_DATA.matcher(String.valueOf(path.getFileName())).matches();
  }

  /** Says in the user's words why a file cannot be read. */
  public static PaylakeException unreadable(Path path, IOException e) {
    String problem = e.getMessage();
    if (e instanceof NoSuchFileException) {
      problem = "it does not exist.";
    } else if (e instanceof AccessDeniedException) {
      problem = "permission is denied.";
    } else if (e instanceof EOFException) {
      problem = "it is cut off. Copy it again.";
    }
    return new PaylakeException(InputStorage.nameOf(path) + " cannot be read: " + problem, e);
  }
}
