package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.OwedHours;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The hours that a run must leave alone, because judging them would read a lost file. Their late
 * records stay pending. They are owed to a later run, and so are those around them, which are
 * judged now without the lost records as their predecessors.
 */
final class HeldHours {
  private final TimeRanges held = new TimeRanges();
  private final TimeRanges owedBefore = new TimeRanges();
  private final TimeRanges affected = new TimeRanges();
  private final TimeRanges rebuilt = new TimeRanges();
  private final List<LostFile> replaced = new ArrayList<>();

  /** Stages the removal of the lost metrics that the facts can give again. */
  HeldHours(Warehouse warehouse, List<LostFile> lost, Repair repair, long judgedUntil) {
    ReadMargins margins = ReadMargins.of(warehouse.settings().rules());
    OwedHours.in(warehouse.corrections())
        .forEach(hours -> owedBefore.add(hours.from(), hours.to()));
    // The metrics come last, since they can only be rebuilt where nothing else is lost.
    for (LostFile file :
        lost.stream().sorted(Comparator.comparing(HeldHours::isOfMetrics)).toList()) {
      HourSpan hours = file.hours().orElse(null);
      if (hours == null) {
        continue;
      }
      if (isOfMetrics(file)
          && hours.to() <= judgedUntil
          && !held.overlaps(hours.from(), hours.to())) {
        repair.staged().remove(file.table(), file.file());
        replaced.add(file);
        rebuilt.add(hours.from(), hours.to());
        continue;
      }
      Range readers = readersOf(file, hours, margins);
      if (repair.command() != null && repair.hours().overlaps(readers.start(), readers.end())) {
        throw new PaylakeException(
            "Nothing was changed, because the %s needs a file that is lost. %s"
                .formatted(repair.command(), file.toException().getMessage()));
      }
      held.add(readers.start(), readers.end());
      affected.add(
          readers.start() - margins.after(),
          Math.min(judgedUntil, readers.end() + margins.horizon() + margins.before()));
    }
  }

  TimeRanges held() {
    return held;
  }

  /**
   * Returns the hours that earlier runs have left, or whose metrics are lost, and that can be
   * judged now.
   */
  TimeRanges due() {
    return owedBefore.without(affected).addAll(rebuilt);
  }

  /** Returns the lost files that the run takes out of their tables. */
  List<LostFile> replaced() {
    return replaced;
  }

  boolean changesWhatIsOwed() {
    return !affected.ranges().equals(owedBefore.ranges());
  }

  void addTo(GuardedCommit last) {
    OwedHours.set(
        affected.ranges().stream().map(range -> new HourSpan(range.start(), range.end())).toList(),
        last);
  }

  private static boolean isOfMetrics(LostFile file) {
    return file.table().name().isMetrics();
  }

  private static Range readersOf(LostFile file, HourSpan hours, ReadMargins margins) {
    return switch (file.table().name()) {
      case ORDERS, ORDER_METRICS, ATTEMPT_METRICS -> new Range(hours.from(), hours.to());
      case PAYMENTS, FAILED_PAYMENTS ->
          margins.readersOf(Input.PAYMENTS, StoredFile.of(file.table(), file.file()).times());
      default -> margins.readersOf(Input.PAYMENTS, new Range(hours.from(), hours.to()));
    };
  }
}
