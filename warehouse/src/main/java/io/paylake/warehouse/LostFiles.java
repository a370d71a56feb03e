package io.paylake.warehouse;

import io.paylake.common.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;

/**
 * The lost files of a warehouse, as far as they are known. A damaged one shows only when it is
 * read.
 */
public final class LostFiles {
  private static final int MOST_NAMED = 5;

  private final Warehouse warehouse;
  private final Map<String, LostFile> byLocation = new TreeMap<>();

  private final Set<String> forgotten = new HashSet<>();

  private LostFiles(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Finds those that are gone or have another size, from one listing of each table's folder. */
  public static LostFiles in(Warehouse warehouse) {
    var lost = new LostFiles(warehouse);
    for (TableName name : TableName.values()) {
      TypedTable<?> table = warehouse.table(name).refresh();
      Map<String, Long> listed = sizesIn(table);
      lost.search(
          table,
          file ->
              Objects.equals(listed.get(file.location()), file.fileSizeInBytes())
                  ? Optional.empty()
                  : LostFile.bySize(table, file));
    }
    return lost;
  }

  /** Finds all, by reading every file. */
  public static LostFiles byReading(Warehouse warehouse) {
    var lost = new LostFiles(warehouse);
    for (TableName name : TableName.values()) {
      TypedTable<?> table = warehouse.table(name).refresh();
      lost.search(table, file -> LostFile.byContent(table, file));
    }
    return lost;
  }

  public List<LostFile> all() {
    return byLocation.values().stream()
        .filter(lost -> !forgotten.contains(lost.file().location()))
        .toList();
  }

  /**
   * Does some work on the warehouse without these files, and again whenever it meets another. Those
   * of {@code progress} stay in sight, since without its last commit the stream would seem to hold
   * nothing.
   */
  public <T> T workAround(Supplier<T> work) {
    Set<String> forgottenBefore = Set.copyOf(forgotten);
    while (true) {
      forgotten.retainAll(forgottenBefore);
      byLocation.values().stream()
          .filter(lost -> lost.table().name() != TableName.PROGRESS)
          .forEach(lost -> warehouse.passOver(lost.file()));
      try {
        return work.get();
      } catch (RuntimeException e) {
        LostFile.Unreadable met = unreadableIn(e);
        if (met == null || !add(met)) {
          throw met != null && byLocation.containsKey(met.location)
              ? byLocation.get(met.location).toException()
              : e;
        }
      }
    }
  }

  /**
   * Forgets a file that the work at hand takes out of its table, unless that work has to start
   * again.
   */
  public void forget(LostFile file) {
    forgotten.add(file.file().location());
  }

  /** Says, for each file, what is wrong and what mends it. */
  public List<String> describe() {
    List<String> sentences = new ArrayList<>();
    all().stream()
        .limit(MOST_NAMED)
        .forEach(
            lost ->
                sentences.add(
                    String.valueOf(
                        lost.toException(lost.hours().map(this::withNeighbours).orElse(null))
                            .getMessage())));
    if (all().size() > MOST_NAMED) {
      sentences.add("Further files that are lost: %,d.".formatted(all().size() - MOST_NAMED));
    }
    return sentences;
  }

  /** A restate judges the time around its range too, so it must take in the losses next to it. */
  private HourSpan withNeighbours(HourSpan hours) {
    long margin = warehouse.settings().rules().sealDelayMillis() * 2 + 2 * Times.HOUR;
    HourSpan wider =
        all().stream()
            .filter(LostFile::canBeRestated)
            .flatMap(lost -> lost.hours().stream())
            .filter(
                other -> other.from() < hours.to() + margin && other.to() > hours.from() - margin)
            .reduce(
                hours,
                (one, other) ->
                    new HourSpan(
                        Math.min(one.from(), other.from()), Math.max(one.to(), other.to())));
    return wider.equals(hours) ? hours : withNeighbours(wider);
  }

  private boolean add(LostFile.Unreadable met) {
    TypedTable<?> table = warehouse.table(met.table).refresh();
    return table.files(Expressions.alwaysTrue()).stream()
        .filter(file -> file.location().equals(met.location))
        .anyMatch(
            file ->
                byLocation.putIfAbsent(met.location, new LostFile(table, file, met.fault)) == null);
  }

  /** A file is not lost if another process has replaced and deleted it during the search. */
  private void search(TypedTable<?> table, Function<DataFile, Optional<LostFile>> check) {
    List<LostFile> found =
        table.files(Expressions.alwaysTrue()).parallelStream()
            .flatMap(file -> check.apply(file).stream())
            .toList();
    if (!found.isEmpty()) {
      Set<String> current =
          table.refresh().files(Expressions.alwaysTrue()).stream()
              .map(DataFile::location)
              .collect(Collectors.toSet());
      found.stream()
          .filter(lost -> current.contains(lost.file().location()))
          .forEach(lost -> byLocation.put(lost.file().location(), lost));
    }
  }

  private static Map<String, Long> sizesIn(TypedTable<?> table) {
    Map<String, Long> sizes = new HashMap<>();
    if (table.iceberg().io() instanceof SupportsPrefixOperations io
        && table.iceberg().currentSnapshot() != null) {
      try {
        for (FileInfo file : io.listPrefix(table.iceberg().location() + "/data/")) {
          sizes.put(file.location(), file.size());
        }
      } catch (RuntimeException e) {
        // The listing only saves requests, and credentials may allow reading without it.
        return Map.of();
      }
    }
    return sizes;
  }

  private static LostFile.@Nullable Unreadable unreadableIn(@Nullable Throwable failure) {
    return failure == null
        ? null
        : failure instanceof LostFile.Unreadable met ? met : unreadableIn(failure.getCause());
  }
}
