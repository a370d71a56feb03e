package io.paylake.ingest.source;

import io.paylake.common.LocalCopies;
import io.paylake.formats.InputFiles;
import io.paylake.ingest.source.FileLister.Listing;
import io.paylake.ingest.time.RunMode;
import java.nio.file.Path;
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

  private static final long PATIENCE_MILLIS = 15_000;
  private static final Logger LOG = LoggerFactory.getLogger(FileSplitEnumerator.class);

  private final FileInput input;
  private final SplitEnumeratorContext<FileSourceSplit> context;
  private final Map<Path, String> handedOut = new HashMap<>();
  private final TreeMap<Path, FileSourceSplit> waiting = new TreeMap<>(InputFiles.ORDER);

  /** Used by the listing thread alone. */
  private final FileLister lister;

  private @Nullable Listing listing;
  private boolean requested;
  private long warnAt;

  /** Tells a reader that asked for a file that at this wall time there was none. */
  record NothingLeft(long listedAt, long nextDueBy) implements SourceEvent {}

  /** Tells a reader that asked for a file that the next is still being written. */
  record MoreComing() implements SourceEvent {}

  /**
   * Tells that a file was gone or changed when its turn came, so that it is read if it comes back.
   */
  record Unread(String splitId) implements SourceEvent {}

  FileSplitEnumerator(
      FileInput input, SplitEnumeratorContext<FileSourceSplit> context, List<String> ids) {
    this.input = input;
    this.context = context;
    ids.forEach(id -> handedOut.put(FileSplits.fileOf(id), id));
    lister = new FileLister(input, handedOut);
  }

  @Override
  public void start() {
    if (input.plan().mode() == RunMode.LIVE) {
      context.callAsync(lister::list, this::onListing, 0, input.plan().pollIntervalMillis());
    } else {
      context.callAsync(lister::list, this::onListing);
    }
  }

  private void onListing(Listing listed, @Nullable Throwable failure) {
    if (failure != null) {
      throw new FlinkRuntimeException("Cannot list " + input.files().patterns(), failure);
    }
    warnIfStillChanging(listed);
    listing = listed;
    waiting.clear();
    for (FileSourceSplit split : listed.files()) {
      Path path = FileSplits.fileOf(split.splitId());
      if (!FileSplits.haveSameContent(split.splitId(), handedOut.get(path))) {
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
          0,
          listing.changing() == null
              ? new NothingLeft(listing.listedAt(), listing.nextDueBy())
              : new MoreComing());
    }
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    requested = true;
    answer();
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof Unread unread) {
      handedOut.remove(FileSplits.fileOf(unread.splitId()), unread.splitId());
    }
  }

  @Override
  public void addSplitsBack(List<FileSourceSplit> splits, int subtask) {
    requested = false;
    for (FileSourceSplit split : splits) {
      Path path = FileSplits.fileOf(split.splitId());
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
  public void close() {
    LocalCopies.dropUnused();
  }
}
