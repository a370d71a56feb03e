package io.paylake.warehouse;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Missing;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.table.Seal;
import io.paylake.warehouse.table.Selection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * The end of sealed time. It only advances, in the same commit as the seals of the hours passed.
 */
public final class Frontier {
  public static final String PROPERTY = "paylake.frontier";

  /** The property of {@code seals} that is set once a stream has state. */
  public static final String STREAM_ID = "paylake.stream.id";

  private final Warehouse warehouse;
  private final TypedTable<Seal> seals;

  Frontier(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.seals = warehouse.seals();
  }

  /** Reads the frontier from the catalog. It is {@link Times#NONE} until an hour is sealed. */
  public long read() {
    return in(seals.refresh().iceberg().properties());
  }

  /** Returns the frontier in the properties of {@code seals}. */
  public static long in(Map<String, String> properties) {
    String text = properties.get(PROPERTY);
    return text == null ? Times.NONE : Instant.parse(text).toEpochMilli();
  }

  /**
   * Seals every hour from the frontier up to {@code target}, a long run of empty ones with one row.
   * The commit is made even when that is no hour, so that the caller's own properties are set.
   *
   * @param firstHour where seals begin if there is no frontier yet; earlier time is sealed too, but
   *     has no rows. With {@link Times#NONE}, they begin at the hour before the target.
   * @param commit a commit on {@code seals} that holds the caller's guards and properties
   */
  public void advance(
      long target, long firstHour, LongFunction<Seal> sealOf, GuardedCommit commit) {
    long current = read();
    if (target <= current) {
      commit.commit();
      return;
    }
    if (target != Times.hourOf(target)) {
      throw new IllegalArgumentException("Not the start of an hour: " + Times.format(target));
    }
    long start = current != Times.NONE ? current : firstHour;
    List<DataFile> files =
        write(start == Times.NONE ? target - Times.HOUR : Times.hourOf(start), target, sealOf);
    commit
        .require(properties -> requireUnmoved(current, in(properties)))
        .set(PROPERTY, Times.format(target))
        .append(files);
  }

  /**
   * Writes the seals that stand in for lost files of them. Their hours are suspect if those files
   * held any that was.
   */
  public List<DataFile> replacements(List<DataFile> lost, long now) {
    Set<String> gone = lost.stream().map(DataFile::location).collect(Collectors.toSet());
    NavigableMap<Long, Long> kept = new TreeMap<>();
    seals.files(Expressions.alwaysTrue()).stream()
        .filter(file -> !gone.contains(file.location()))
        .forEach(
            file -> seals.read(file, Selection.ALL, seal -> kept.put(seal.hour(), seal.until())));
    List<DataFile> doubtful =
        seals.files(Expressions.equal("suspect", true)).stream()
            .filter(file -> gone.contains(file.location()))
            .toList();
    LongFunction<Seal> sealOf =
        hour -> {
          boolean suspect =
              doubtful.stream()
                  .anyMatch(file -> seals.firstTime(file) <= hour && hour <= seals.lastTime(file));
          return new Seal(
              hour,
              now,
              Seal.NO_CHECKPOINT,
              Map.of(),
              suspect ? Set.of(Flag.SUSPECT) : Set.of(),
              suspect ? List.of(FlaggedTime.LOST_SEAL) : List.of(),
              Missing.NONE,
              hour + Times.HOUR);
        };
    long frontier = in(seals.iceberg().properties());
    kept.put(frontier, frontier);
    List<DataFile> files = new ArrayList<>();
    long sealedUntil = lost.stream().mapToLong(seals::firstTime).min().orElse(frontier);
    for (Map.Entry<Long, Long> next : kept.entrySet()) {
      if (next.getKey() > sealedUntil) {
        files.addAll(write(sealedUntil, next.getKey(), sealOf));
      }
      sealedUntil = Math.max(sealedUntil, next.getValue());
    }
    return files;
  }

  private List<DataFile> write(long from, long until, LongFunction<Seal> sealOf) {
    try (RowWriter<Seal> writer = seals.newWriter()) {
      var empty = new EmptyRuns(warehouse, from, until);
      for (long hour = from; hour < until; ) {
        Seal seal = sealOf.apply(hour);
        long end = empty.endOf(hour);
        do {
          hour += Times.HOUR;
        } while (hour < end
            && !seal.flags().contains(Flag.SUSPECT)
            && sealOf.apply(hour).flags().equals(seal.flags()));
        writer.write(seal.covering(hour));
      }
      return writer.complete();
    }
  }

  private static void requireUnmoved(long expected, long actual) {
    if (actual != expected) {
      throw new PaylakeException(
          "Another writer moved the end of sealed time from %s to %s. Run this again."
              .formatted(Times.format(expected), Times.format(actual)));
    }
  }
}
