package io.paylake.ingest.source;

import io.paylake.formats.InputFiles;
import io.paylake.ingest.time.RunMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands the reader each file that it has not read in its present form. Flink's own enumerator
 * remembers paths, so it would skip a file that changed, and cannot say that nothing is left.
 */
final class FileSplitEnumerator implements SplitEnumerator<FileSourceSplit, List<String>> {
  /** A watched file counts as written once it has not changed for this long. */
  private static final long SETTLE_MILLIS = 2_000;

  private static final long PATIENCE_MILLIS = 15_000;
  private static final Logger LOG = LoggerFactory.getLogger(FileSplitEnumerator.class);

  private final FileInput input;
  private final SplitEnumeratorContext<FileSourceSplit> context;
  private final Map<Path, String> handedOut = new HashMap<>();
  private final TreeMap<Path, FileSourceSplit> waiting = new TreeMap<>();

  /** Used by the listing thread alone, to checksum a file once while it stays unchanged. */
  private final Map<Path, FileSourceSplit> checksummed = new HashMap<>();

  private @Nullable Listing listing;
  private boolean requested;
  private long warnAt;

  /** Tells a reader that asked for a file that at this wall time there was none. */
  record NothingLeft(long listedAt) implements SourceEvent {}

  /** Tells a reader that asked for a file that the next is still being written. */
  record MoreComing() implements SourceEvent {}

  /** The files that can be read, up to the first that is still {@code changing}. */
  private record Listing(long listedAt, List<FileSourceSplit> files, @Nullable Path changing) {}

  FileSplitEnumerator(
      FileInput input, SplitEnumeratorContext<FileSourceSplit> context, List<String> ids) {
    this.input = input;
    this.context = context;
    ids.forEach(id -> handedOut.put(FileVersion.fileOf(id), id));
  }

  @Override
  public void start() {
    if (isWatching()) {
      context.callAsync(this::list, this::onListing, 0, input.plan().pollIntervalMillis());
    } else {
      context.callAsync(this::list, this::onListing);
    }
  }

  private boolean isWatching() {
    return input.plan().mode() == RunMode.LIVE;
  }

  private Listing list() throws IOException {
    long now = System.currentTimeMillis();
    List<Path> paths =
        isWatching()
            ? InputFiles.list(input.files())
            : input.found().stream().map(Path::of).toList();
    List<FileSourceSplit> files = new ArrayList<>();
    for (Path path : paths) {
      try {
        long modified = Files.getLastModifiedTime(path).toMillis();
        FileSourceSplit known = checksummed.get(path);
        if (known != null
            && known.fileModificationTime() == modified
            && known.fileSize() == Files.size(path)) {
          files.add(known);
        } else if (isWatching() && Math.abs(now - modified) < SETTLE_MILLIS) {
          // Later files wait for this one, to keep their order.
          return new Listing(now, files, path);
        } else {
          files.add(FileVersion.splitOf(path));
          checksummed.put(path, files.get(files.size() - 1));
        }
      } catch (NoSuchFileException removedMeanwhile) {
        checksummed.remove(path);
      }
    }
    return new Listing(now, files, null);
  }

  private void onListing(Listing listed, @Nullable Throwable failure) {
    if (failure != null) {
      throw new FlinkRuntimeException("Cannot list " + input.files().patterns(), failure);
    }
    warnIfStillChanging(listed);
    listing = listed;
    waiting.clear();
    for (FileSourceSplit split : listed.files()) {
      Path path = FileVersion.fileOf(split.splitId());
      if (!split.splitId().equals(handedOut.get(path))) {
        waiting.put(path, split);
      }
    }
    answer();
  }

  private void warnIfStillChanging(Listing listed) {
    if (listing == null || !Objects.equals(listing.changing(), listed.changing())) {
      warnAt = listed.listedAt() + PATIENCE_MILLIS;
    } else if (listed.changing() != null && listed.listedAt() > warnAt) {
      warnAt = Long.MAX_VALUE;
      LOG.warn(
          "{} keeps changing. It and later files are read, and event time goes on, once it has been"
              + " left alone for 2 s. Write new rows to new files.",
          listed.changing());
    }
  }

  private void answer() {
    if (!requested || listing == null || !context.registeredReaders().containsKey(0)) {
      return;
    }
    Map.Entry<Path, FileSourceSplit> next = waiting.pollFirstEntry();
    if (next != null) {
      requested = false;
      handedOut.put(next.getKey(), next.getValue().splitId());
      context.assignSplit(next.getValue(), 0);
    } else {
      context.sendEventToSourceReader(
          0, listing.changing() == null ? new NothingLeft(listing.listedAt()) : new MoreComing());
    }
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    requested = true;
    answer();
  }

  @Override
  public void addSplitsBack(List<FileSourceSplit> splits, int subtask) {
    requested = false;
    for (FileSourceSplit split : splits) {
      Path path = FileVersion.fileOf(split.splitId());
      handedOut.remove(path);
      waiting.put(path, split);
    }
  }

  @Override
  public void addReader(int subtask) {}

  @Override
  public List<String> snapshotState(long checkpointId) {
    return List.copyOf(handedOut.values());
  }

  @Override
  public void close() {}
}
