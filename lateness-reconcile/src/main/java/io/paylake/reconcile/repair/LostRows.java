package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.TableName;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Takes one input's lost files of a restate's range out of their table, and sees that the source
 * makes up for them.
 */
final class LostRows {
  private final Input input;
  private final List<LostFile> files;
  private final List<HourSpan> hours;
  private long expected;
  private long reread;

  LostRows(List<LostFile> lost, Input input, HourRange range) {
    this.input = input;
    this.files = within(lost, TableName.of(input), range);
    this.hours = files.stream().flatMap(file -> file.hours().stream()).toList();
    this.expected = files.stream().mapToLong(file -> file.file().recordCount()).sum();
  }

  /** Returns the lost files of some tables that hold nothing but records of a range. */
  static List<LostFile> within(List<LostFile> lost, List<TableName> tables, HourRange range) {
    return lost.stream()
        .filter(
            file ->
                tables.contains(file.table().name())
                    && file.hours()
                        .filter(
                            hours -> range.contains(hours.from()) && range.contains(hours.to() - 1))
                        .isPresent())
        .toList();
  }

  /** Takes a stored record that can be read. */
  void addStored(Fact fact) {
    expected += isInLostHour(fact) ? 1 : 0;
  }

  void addReread(Fact fact) {
    reread += isInLostHour(fact) ? 1 : 0;
  }

  /** The lost records cannot be sought by their ids, so their number must do. */
  void requireMadeUp() {
    if (reread < expected) {
      throw new SourceCoverage.Shortfall(
          "The source gives %,d %s for the hours of a lost file, which had %,d."
              .formatted(reread, input.label(), expected),
          Long.MAX_VALUE,
          "Name exports of the rest with --%s.".formatted(input.label()));
    }
  }

  /** Stages their removal, and counts each file's rows to its first hour. */
  void stageRemoval(StagedChanges staged, BiConsumer<Long, Long> removedInHour) {
    for (LostFile file : files) {
      staged.remove(file.table(), file.file());
      removedInHour.accept(file.hours().orElseThrow().from(), file.file().recordCount());
    }
  }

  private boolean isInLostHour(Fact fact) {
    return !hours.isEmpty() && hours.stream().anyMatch(span -> span.contains(fact.time()));
  }
}
