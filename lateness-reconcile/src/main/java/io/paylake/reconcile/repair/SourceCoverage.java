package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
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
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an input's source still has all that the tables hold of a range. Counts alone
 * cannot, since a mended {@code where} rightly gives fewer records. So an hour may shrink only if
 * the topics and files that its records came from are all read again.
 */
final class SourceCoverage {
  private final Input input;
  private final HourRange range;
  private final long margin;
  private final InputSources sources;
  private final Set<Integer> presentFiles;
  private final boolean filelessHaveSource;
  private final long kafkaCompleteFrom;
  private final long formerTopicsUntil;
  private final Long2LongOpenHashMap storedByHour = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap rereadByHour = new Long2LongOpenHashMap();
  private final LongSet hoursOfLostSources = new LongOpenHashSet();
  private long firstFromKafka = Long.MAX_VALUE;
  private long firstReread = Long.MAX_VALUE;
  private long reread;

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
    Set<Integer> missing = KnownFiles.missingFrom(sources.contents(), warehouse);
    this.presentFiles = new HashSet<>(KnownFiles.all(warehouse));
    presentFiles.removeAll(missing);
    this.filelessHaveSource =
        sources.hasLogInFiles() ? hasAllFiles(warehouse, missing) : !sources.topics().isEmpty();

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
   * The warehouse does not record which input read a file, so the other input's files count as
   * present too.
   */
  private boolean hasAllFiles(Warehouse warehouse, Set<Integer> missing) {
    List<BlockConfig> others =
        warehouse.config().blocks().stream().filter(block -> block.input() != input).toList();
    Map<BlockConfig, List<Path>> files = new HashMap<>();
    for (BlockConfig block : others) {
      if (block.source() instanceof SourceConfig.Files patterns) {
        files.put(block, InputFiles.list(patterns));
      }
    }
    return !presentFiles.isEmpty()
        && Collections.disjoint(
            missing, KnownFiles.missingFrom(new FilesToLoad(files).contents(), warehouse));
  }

  /** Takes a stored or pending record of the range. */
  void addStored(Fact fact) {
    long hour = Times.hourOf(fact.time());
    storedByHour.addTo(hour, 1);
    int file = fact.version().file().file();
    if (file == 0) {
      firstFromKafka = Math.min(firstFromKafka, fact.time());
    }
    if (file == 0
        ? !filelessHaveSource || fact.time() <= formerTopicsUntil || fact.time() < kafkaCompleteFrom
        : !presentFiles.contains(file)) {
      hoursOfLostSources.add(hour);
    }
  }

  /** Takes a record that replaces those. */
  void addReread(Fact fact) {
    rereadByHour.addTo(Times.hourOf(fact.time()), 1);
    firstReread = Math.min(firstReread, fact.time());
    reread++;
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
    if (example != null && 100 * newlyRejected > reread) {
      throw new Shortfall(
          "This mapping rejects %,d rows of %s that were not rejected before. The first: %s"
              .formatted(newlyRejected, input.label(), example.detail()),
          Long.MAX_VALUE,
          "Mend the mapping.");
    }
    LongSummaryStatistics lacking =
        storedByHour.keySet().longStream().filter(this::isShort).summaryStatistics();
    if (lacking.getCount() > 0) {
      throw missing(
          "they came from files or topics that are gone",
          lacking.getMin(),
          lacking.getMax() + Times.HOUR);
    }
    long stored = storedByHour.values().longStream().sum();
    if (2 * reread < stored) {
      throw new Shortfall(
          "The source gives %,d %s in the place of %,d stored ones."
              .formatted(reread, input.label(), stored),
          Long.MAX_VALUE,
          "Compare %s.where with the data.".formatted(input.label()));
    }
  }

  /**
   * Records from more than a day before the source's first came from somewhere else, whatever they
   * say.
   */
  private boolean isShort(long hour) {
    boolean beforeSource =
        reread > 0
            && firstFromKafka < hour + Times.HOUR
            && hour + Times.HOUR + margin + Times.DAY <= firstReread;
    return (hoursOfLostSources.contains(hour) || beforeSource)
        && rereadByHour.get(hour) < storedByHour.get(hour);
  }

  private Shortfall missing(String why, long from, long to) {
    List<String> covered = new ArrayList<>();
    if (storedByHour.keySet().longStream().anyMatch(hour -> hour < from)) {
      covered.add("the time before that, which --to %s restates".formatted(Times.format(from)));
    }
    if (to < range.to() && storedByHour.keySet().longStream().anyMatch(hour -> hour >= to)) {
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
