package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.table.LateRow;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Where in time the pending late records lie, apart from the superseded updates. */
final class PendingLateRecords {

  private final long readyUntil;
  private final TimeRanges held;
  private final ReadMargins margins;
  private final Map<Input, Map<Long, Extent>> byHour = new EnumMap<>(Input.class);
  private final PinnedTable<LateRow> files;
  private final BitSet relevantFiles = new BitSet();
  private final Map<Input, Long> readyUpdates = new EnumMap<>(Input.class);
  private long relevant;
  private long ready;
  private long waiting;

  PendingLateRecords(
      PinnedTable<LateRow> files, long readyUntil, TimeRanges held, ReadMargins margins) {
    this.held = held;
    this.files = files;
    this.readyUntil = readyUntil;
    this.margins = margins;
  }

  /** Returns the number of records in ready time, which the run applies. */
  long ready() {
    return ready;
  }

  /** Returns how many of those are deferred updates of an input. */
  long readyUpdates(Input input) {
    return readyUpdates.getOrDefault(input, 0L);
  }

  /** Returns the number that stay pending. */
  long waiting() {
    return waiting;
  }

  /** Returns the number that bear on ready time: those in it, and payments just after it. */
  long relevant() {
    return relevant;
  }

  /** Returns the files with a record that bears on ready time. */
  PinnedTable<LateRow> files() {
    return new PinnedTable<>(
        files.table(), relevantFiles.stream().mapToObj(files.files()::get).toList());
  }

  /** Gives, for each input and hour, the range of the records that bear on ready time. */
  void forEachRange(BiConsumer<Input, Range> action) {
    byHour.forEach(
        (input, hours) ->
            hours.values().forEach(each -> action.accept(input, new Range(each.first, each.end))));
  }

  void addRowsTo(Map<Long, Long> rowsByHour) {
    for (Map<Long, Extent> hours : byHour.values()) {
      hours.forEach((hour, extent) -> rowsByHour.merge(hour, extent.rows, Long::sum));
    }
  }

  /** Counts a record of the file with this index. */
  void add(int file, Input input, long time, boolean deferred) {
    if (time >= readyUntil || held.contains(time)) {
      waiting++;
    } else {
      ready++;
      if (deferred) {
        readyUpdates.merge(input, 1L, Long::sum);
      }
    }
    Range readers = margins.readersOf(input, new Range(time, time + 1));
    if (readers.start() < readyUntil
        && !(held.contains(time) && readers.hours().allMatch(held::contains))) {
      relevant++;
      relevantFiles.set(file);
      extentAt(input, Times.hourOf(time)).add(1, time, time + 1);
    }
  }

  /** Takes over what another thread has counted. */
  synchronized void addAll(PendingLateRecords other) {
    ready += other.ready;
    waiting += other.waiting;
    relevant += other.relevant;
    relevantFiles.or(other.relevantFiles);
    other.readyUpdates.forEach((input, count) -> readyUpdates.merge(input, count, Long::sum));
    other.byHour.forEach(
        (input, hours) ->
            hours.forEach(
                (hour, each) -> extentAt(input, hour).add(each.rows, each.first, each.end)));
  }

  private Extent extentAt(Input input, long hour) {
    return byHour
        .computeIfAbsent(input, unused -> new HashMap<>())
        .computeIfAbsent(hour, unused -> new Extent());
  }

  private static final class Extent {
    long rows;
    long first = Long.MAX_VALUE;
    long end = Long.MIN_VALUE;

    void add(long more, long from, long to) {
      rows += more;
      first = Math.min(first, from);
      end = Math.max(end, to);
    }
  }
}
