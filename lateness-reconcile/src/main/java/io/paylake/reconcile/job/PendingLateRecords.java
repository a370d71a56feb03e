package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Times;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Selection;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Where in time the pending late records lie, apart from the superseded updates. */
final class PendingLateRecords {
  private static final Selection TIMES =
      Selection.ALL.only("stream", "origin", "event_time", "applied_by");

  private final long readyUntil;
  private final ReadMargins margins;
  private final Map<Input, Map<Long, Extent>> byHour = new EnumMap<>(Input.class);
  private final PinnedTable<LateRow> files;
  private final SupersededUpdates superseded;
  private final TimeRanges distantVersions;
  private final Map<Input, Long> readyUpdates = new EnumMap<>(Input.class);
  private long relevant;
  private long ready;
  private long waiting;

  PendingLateRecords(
      PinnedTable<LateRow> pending, VersionLookup lookup, long readyUntil, ReadMargins margins) {
    this.readyUntil = readyUntil;
    this.margins = margins;
    this.superseded = lookup.superseded();
    this.distantVersions = lookup.distantVersions();
    List<StoredFile> useful = new ArrayList<>();
    for (StoredFile file : pending.files()) {
      long before = relevant;
      superseded.readOthers(pending.table(), file, TIMES, this::count);
      if (relevant > before) {
        useful.add(file);
      }
    }
    this.files = new PinnedTable<>(pending.table(), useful);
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

  SupersededUpdates superseded() {
    return superseded;
  }

  TimeRanges distantVersions() {
    return distantVersions;
  }

  /** Returns the files with a record that bears on ready time. */
  PinnedTable<LateRow> files() {
    return files;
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

  private void count(LateRow row) {
    if (row.appliedBy() != null) {
      return;
    }
    Fact fact = row.late().fact();
    long time = fact.time();
    if (time < readyUntil) {
      ready++;
      if (row.late().origin() == LateRecord.Origin.UPDATE) {
        readyUpdates.merge(fact.input(), 1L, Long::sum);
      }
    } else {
      waiting++;
    }
    if (margins.readersOf(fact.input(), new Range(time, time + 1)).start() < readyUntil) {
      relevant++;
      Extent extent =
          byHour
              .computeIfAbsent(fact.input(), input -> new HashMap<>())
              .computeIfAbsent(Times.hourOf(time), hour -> new Extent());
      extent.rows++;
      extent.first = Math.min(extent.first, time);
      extent.end = Math.max(extent.end, time + 1);
    }
  }

  private static final class Extent {
    long rows;
    long first = Long.MAX_VALUE;
    long end = Long.MIN_VALUE;
  }
}
