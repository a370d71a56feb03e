package io.paylake.formats.file;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file's path without what logrotate has added to it, as in {@code app.csv.1}, {@code
 * app.csv.2.gz} or {@code app.csv-20260302}.
 *
 * @param age orders the rotations of one file, with the oldest greatest and the current file at
 *     zero
 */
public record RotatedName(Path original, long age) {
  private static final Pattern ROTATED =
      Pattern.compile(
          "(?is)(.+\\.(?:csv|tsv|json|jsonl|ndjson|log|txt))(?:\\.(\\d{1,3})|-(\\d{8,10}))(?:\\.gz)?");

  public static RotatedName of(Path file) {
    Matcher name = ROTATED.matcher(String.valueOf(file.getFileName()));
    if (!name.matches()) {
      return new RotatedName(file, 0);
    }
    long age =
        name.group(2) != null
            ? 1 + Long.parseLong(name.group(2))
            : Long.MAX_VALUE - Long.parseLong(name.group(3));
    return new RotatedName(file.resolveSibling(name.group(1)), age);
  }
}
