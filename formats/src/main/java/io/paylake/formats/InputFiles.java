package io.paylake.formats;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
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
    return list(source, false);
  }

  private static List<Path> list(SourceConfig.Files source, boolean rotations) {
    Set<Path> files = new HashSet<>();
    for (String pattern : source.patterns()) {
      try {
        add(pattern, rotations ? file -> RotatedName.of(file).original() : file -> file, files);
      } catch (PatternSyntaxException e) {
        throw new ConfigException(pattern + " is not a valid glob: " + e.getDescription() + ".");
      } catch (IOException e) {
        throw new PaylakeException(pattern + " cannot be listed: " + e, e);
      }
    }
    return files.stream().sorted(ORDER).toList();
  }

  /**
   * Adds the rotations of the files, which may hold rows that were written just before they were
   * renamed.
   */
  public static List<Path> listWithRotations(SourceConfig.Files source) {
    return list(source, true);
  }

  private static void add(String pattern, UnaryOperator<Path> original, Set<Path> files)
      throws IOException {
    if (!pattern.startsWith("/") && pattern.contains(":/")) {
      throw new ConfigException(pattern + " is not a local path. Copy or mount the files first.");
    }
    Path path = Path.of(pattern);
    Matcher wildcard = WILDCARD.matcher(pattern);
    if (Files.isDirectory(path)) {
      walk(path, Integer.MAX_VALUE, file -> true, files);
    } else if (Files.isRegularFile(path)) {
      files.add(path);
      Path folder = path.toAbsolutePath().getParent();
      if (folder != null && Files.isReadable(folder)) {
        walk(
            folder,
            1,
            file -> !original.apply(file).equals(file) && original.apply(file).equals(path),
            files);
      }
    } else if (wildcard.find()) {
      int slash = pattern.lastIndexOf('/', wildcard.start());
      Path base = Path.of(pattern.substring(0, slash + 1));
      // In a shell, a/**/b also matches a/b.
      String glob = pattern.substring(slash + 1).replace("**/", "{**/,}");
      PathMatcher matcher = base.getFileSystem().getPathMatcher("glob:" + glob);
      int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
      walk(
          base,
          depth,
          file ->
              matcher.matches(base.relativize(file))
                  || matcher.matches(base.relativize(original.apply(file))),
          files);
    }
  }

  private static void walk(Path base, int depth, PathMatcher wanted, Set<Path> files)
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
              files.add(file);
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
    return new PaylakeException(path + " cannot be read: " + problem, e);
  }
}
