package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.InputFiles;
import io.paylake.ingest.kafka.TopicHistory;
import io.paylake.reconcile.FilesToLoad;
import io.paylake.warehouse.KnownFiles;
import io.paylake.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an input's source still has all that the tables hold of a range. Counts alone
 * cannot, since a mended {@code where} rightly gives fewer records. So a record may go only if the
 * topic or the file that it came from is read again whole.
 */
final class SourceCoverage {
  private final Input input;
  private final HourRange range;
  private final long margin;
  private final InputSources sources;
  private final Set<FileState> presentFiles;
  private final boolean logFilesChanged;
  private final long kafkaCompleteFrom;
  private final long formerTopicsUntil;
  private final UnvouchedRecords unvouched;
  private final LongSummaryStatistics stored = new LongSummaryStatistics();
  private final LongSummaryStatistics reread = new LongSummaryStatistics();
  private long firstFromKafka = Long.MAX_VALUE;
  private boolean corrected;

  /** The source lacks some of the range. */
  static final class Shortfall extends PaylakeException {
    /** The hour from which on it lacks nothing, or {@code Long.MAX_VALUE}. */
    final long coveredFrom;

    final String reason;

    Shortfall(String reason, long coveredFrom, String advice) {
      super(
          "%s Nothing was changed. %s To replace the rows anyway, add --accept-loss, after a --dry-run."
              .formatted(reason, advice));
      this.reason = reason;
      this.coveredFrom = coveredFrom;
    }
  }

  /** Takes how far a record may have moved in time. */
  SourceCoverage(
      Warehouse warehouse,
      Input input,
      HourRange range,
      long margin,
      InputSources sources,
      List<PartitionProgress> streamed) {
    this.input = input;
    this.range = range;
    this.margin = margin;
    this.sources = sources;
    this.unvouched = new UnvouchedRecords(margin > 0);
    this.presentFiles =
        KnownFiles.presence(sources.contents(), warehouse).entrySet().stream()
            .filter(Map.Entry::getValue)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    this.logFilesChanged = sources.hasLogInFiles() && !hasEveryFileAsFirstRead(warehouse);

    long complete =
        sources.topics().stream().mapToLong(TopicHistory::completeFrom).max().orElse(Times.NONE);
    this.kafkaCompleteFrom =
        complete == Times.NONE ? complete : HourRange.hourFrom(complete + margin);
    this.formerTopicsUntil =
        streamed.stream()
            .filter(
                partition ->
                    partition.topicId() != null
                        && sources.topics().stream().noneMatch(topic -> topic.includes(partition)))
            .mapToLong(PartitionProgress::newestTime)
            .max()
            .orElse(Times.NONE);
  }

  /**
   * The rows of a change log do not name their file, and the warehouse does not record which input
   * read one.
   */
  private boolean hasEveryFileAsFirstRead(Warehouse warehouse) {
    Map<BlockConfig, List<Path>> others = new HashMap<>();
    for (BlockConfig block : warehouse.config().blocks()) {
      if (block.input() != input && block.source() instanceof SourceConfig.Files patterns) {
        others.put(block, InputFiles.list(patterns));
      }
    }
    List<FileContent> all =
        Stream.concat(sources.contents().stream(), new FilesToLoad(others).contents().stream())
            .toList();
    Map<FileState, Boolean> known = KnownFiles.presence(all, warehouse);
    return !known.isEmpty()
        && known.entrySet().stream()
            .allMatch(file -> file.getValue() && file.getKey().number() == file.getKey().file());
  }

  /** Takes a stored or pending record of the range. */
  void addStored(Fact fact) {
    stored.accept(fact.time());
    FileState file = fact.version().file();
    if (!file.equals(FileState.NONE)) {
      if (!presentFiles.contains(file)) {
        unvouched.add(fact);
      }
      return;
    }
    firstFromKafka = Math.min(firstFromKafka, fact.time());
    boolean noSource = sources.topics().isEmpty() && !sources.hasLogInFiles();
    if (noSource
        || logFilesChanged
        || fact.time() <= formerTopicsUntil
        || fact.time() < kafkaCompleteFrom) {
      unvouched.add(fact);
    }
  }

  /** Takes any record of the source. */
  void addSeen(Fact fact) {
    unvouched.seen(fact);
  }

  /**
   * Settles the records that the reading has not shown. The files are searched for them once more,
   * since {@code where} may have left them out.
   *
   * @param correcting whether the user has asked for this range with nothing changed, which is how
   *     vanished rows are removed
   */
  void lookForMissing(Map<Path, FileState> states, boolean correcting, Consumer<String> notices) {
    if (unvouched.missing().getCount() > 0) {
      sources.readFilesUnfiltered(states, unvouched::seen);
    }
    long missing = unvouched.missing().getCount();
    corrected = correcting && missing > 0 && unvouched.areCorrectedAway();
    if (corrected) {
      notices.accept(
          "Stored %s that their file no longer has, and that go: %,d."
              .formatted(input.label(), missing));
    }
  }

  /** Takes one of those that replace the stored ones. */
  void addReread(Fact fact) {
    reread.accept(fact.time());
  }

  /**
   * Refuses what is known to be missing before anything is read. Named exports may stand in for
   * what Kafka has deleted.
   */
  void requireTopicsWhole() {
    if (firstFromKafka < kafkaCompleteFrom && !sources.hasNamedFiles()) {
      throw missing(
          "Kafka has deleted older messages", Times.hourOf(firstFromKafka), kafkaCompleteFrom);
    }
    Optional<String> compacted =
        sources.topics().stream().flatMap(topic -> topic.compactedTopics().stream()).findFirst();
    if (compacted.isPresent() && firstFromKafka != Long.MAX_VALUE) {
      throw new Shortfall(
          "The topic %s is compacted, so it may have lost earlier versions of the stored %s."
              .formatted(compacted.get(), input.label()),
          Long.MAX_VALUE,
          "To keep them as they are, use --accept.");
    }
  }

  /** Refuses what the reading has shown, given the rows that were rejected now and not before. */
  void requireNoLess(long newlyRejected, @Nullable Reject example) {
    if (example != null && 100 * newlyRejected > reread.getCount()) {
      throw new Shortfall(
          "This mapping rejects %,d rows of %s that were not rejected before. The first: %s"
              .formatted(newlyRejected, input.label(), example.detail()),
          Long.MAX_VALUE,
          "Mend the mapping.");
    }
    LongSummaryStatistics lacking = unvouched.missing();
    if (lacking.getCount() > 0 && !corrected) {
      throw missing(
          "they came from files or topics that are gone or have other content now",
          Times.hourOf(lacking.getMin()),
          Times.hourOf(lacking.getMax()) + Times.HOUR);
    }
    // Format 1 did not tell the rows of a load from the stream's.
    if (reread.getCount() > 0 && firstFromKafka < reread.getMin() - margin - Times.DAY) {
      throw missing(
          "it begins later",
          Times.hourOf(firstFromKafka),
          HourRange.hourFrom(reread.getMin() + margin));
    }
    if (2 * reread.getCount() < stored.getCount()) {
      throw new Shortfall(
          "The source gives %,d %s in the place of %,d stored ones."
              .formatted(reread.getCount(), input.label(), stored.getCount()),
          Long.MAX_VALUE,
          "Compare %s.where with the data.".formatted(input.label()));
    }
  }

  private Shortfall missing(String why, long from, long to) {
    List<String> covered = new ArrayList<>();
    if (stored.getMin() < from) {
      covered.add("the time before that, which --to %s restates".formatted(Times.format(from)));
    }
    if (to < range.to() && stored.getMax() >= to) {
      covered.add("the time after that, which --from %s restates".formatted(Times.format(to)));
    }
    return new Shortfall(
        "The source no longer has all stored %s from %s up to %s: %s."
            .formatted(input.label(), Times.format(from), Times.format(to), why),
        to,
        "It covers %s. Name exports of the rest with --%s, or keep the stored rows with --accept."
            .formatted(
                covered.isEmpty() ? "no whole stored hour" : String.join(", and ", covered),
                input.label()));
  }
}
