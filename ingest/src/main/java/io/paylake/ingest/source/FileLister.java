package io.paylake.ingest.source;

import static java.util.Objects.requireNonNull;

import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.common.Times;
import io.paylake.common.config.Format;
import io.paylake.formats.InputFiles;
import io.paylake.formats.file.FileKinds;
import io.paylake.formats.file.InputStorage;
import io.paylake.formats.file.InputStorage.Stamp;
import io.paylake.ingest.time.RunMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * Lists a block's files as splits. It checksums and numbers a file once while that stays unchanged.
 */
final class FileLister {

  /** A watched file counts as written once it has not changed for this long. */
  private static final long SETTLE_MILLIS = 2_000;

  /** The same, for text that ends within a line: its writer may only have paused. */
  private static final long OPEN_LINE_SETTLE_MILLIS = 10_000;

  private final FileInput input;
  private final FileCadence cadence;
  private final Map<Path, String> splitIds;
  private final Map<Path, Seen> seen = new HashMap<>();

  /**
   * The files that can be read, up to the first that is still {@code changing}, and when the next
   * is overdue.
   */
  record Listing(
      long listedAt, List<FileSourceSplit> files, @Nullable Path changing, long nextDueBy) {}

  private record Seen(long modified, FileSourceSplit split) {}

  /** Takes the splits that were handed out before a restore, which need no new numbers. */
  FileLister(FileInput input, Map<Path, String> restored) {
    this.input = input;
    this.cadence = new FileCadence(input.plan().watermark().idleAfterMillis());
    this.splitIds = new HashMap<>(restored);
  }

  Listing list() throws IOException {
    long now = System.currentTimeMillis();
    boolean watching = input.plan().mode() == RunMode.LIVE;
    Map<Path, Stamp> listed = watching ? InputFiles.listWithRotations(input.files()) : Map.of();
    List<Path> paths =
        watching ? List.copyOf(listed.keySet()) : input.found().stream().map(Path::of).toList();
    List<Path> ready = new ArrayList<>();
    Map<FileContent, Long> changed = new LinkedHashMap<>();
    Path changing = null;
    // Later files wait for one that is changing, to keep their order.
    for (int index = 0; index < paths.size() && changing == null; index++) {
      Path path = paths.get(index);
      try {
        Seen known = seen.get(path);
        if (known != null
            && new Stamp(known.split().fileSize(), known.modified()).equals(listed.get(path))) {
          ready.add(path);
          continue;
        }
        long modified = InputStorage.stampOf(path).modified();
        if (watching && isChanging(path, Math.abs(now - modified))) {
          changing = path;
        } else {
          changed.put(InputStorage.contentOf(path), modified);
          ready.add(path);
        }
      } catch (NoSuchFileException removedMeanwhile) {
        seen.remove(path);
      }
    }
    number(changed);
    changed.values().stream().filter(modified -> modified <= now).forEach(cadence::add);
    return new Listing(
        now,
        ready.stream().map(path -> requireNonNull(seen.get(path)).split()).toList(),
        changing,
        watching ? cadence.nextDueBy() : Times.NONE);
  }

  private void number(Map<FileContent, Long> modifiedAt) {
    List<FileContent> fresh =
        modifiedAt.keySet().stream()
            .filter(content -> !FileSplits.standsFor(splitIds.get(content.path()), content))
            .toList();
    List<FileState> states = fresh.isEmpty() ? List.of() : input.plan().files().statesOf(fresh);
    for (int index = 0; index < fresh.size(); index++) {
      splitIds.put(
          fresh.get(index).path(), FileSplits.of(fresh.get(index), states.get(index)).splitId());
    }
    modifiedAt.forEach(
        (content, modified) -> {
          FileState state = FileSplits.stateOf(requireNonNull(splitIds.get(content.path())));
          seen.put(content.path(), new Seen(modified, FileSplits.of(content, state)));
        });
  }

  private static boolean isChanging(Path file, long ageMillis) throws IOException {
    return ageMillis < SETTLE_MILLIS
        || (ageMillis < OPEN_LINE_SETTLE_MILLIS && endsWithinCsvLine(file));
  }

  /** A line of JSON that is cut short is malformed, but one of CSV may still make a record. */
  private static boolean endsWithinCsvLine(Path file) throws IOException {
    if (FileKinds.formatOf(file) != Format.CSV
        || InputStorage.isInS3(file)
        || file.toString().endsWith(".gz")) {
      return false;
    }
    try (var in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - 1));
      int last = in.read();
      return last > 0 && last != '\n' && last != '\r';
    }
  }
}
