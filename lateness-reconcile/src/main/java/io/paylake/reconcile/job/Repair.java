package io.paylake.reconcile.job;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.table.Correction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a repair adds to a run. The one of a plain run adds nothing. Its parts are filled in before
 * the pass is made.
 */
public final class Repair implements AutoCloseable {
  private final @Nullable String command;
  private final StagedChanges staged = new StagedChanges();
  private final TimeRanges hours = new TimeRanges();
  private final TimeRanges attemptsReread = new TimeRanges();
  private final Map<String, TimeRanges> versions = new LinkedHashMap<>();
  private final PerInput<Map<Long, Long>> removedByHour =
      PerInput.of(input -> new ConcurrentHashMap<>());
  private final Map<TakenRecords.Kind, PerInput<LongAdder>> taken = new ConcurrentHashMap<>();
  private final List<Consumer<GuardedCommit>> lastCommit = new ArrayList<>();
  private OptionalLong sealedUntil = OptionalLong.empty();
  private boolean rewritesAll;

  public Repair(@Nullable String command) {
    this.command = command;
  }

  public StagedChanges staged() {
    return staged;
  }

  /** Has some time judged again. The extremes of a long set no bound. */
  public void judge(long from, long to) {
    hours.add(Math.max(0, from), Math.min(TimeRanges.END_OF_TIME, to));
  }

  /**
   * Says that the payments of some time were read again, so that its orders have known outcomes.
   */
  public void rereadAttempts(long from, long to) {
    attemptsReread.add(Math.max(0, from), Math.min(TimeRanges.END_OF_TIME, to));
  }

  TimeRanges attemptsReread() {
    return attemptsReread;
  }

  /** Lets the run judge all time up to a frontier, ready or not. The stream must be stopped. */
  public void judgeSealedUntil(long frontier) {
    sealedUntil = OptionalLong.of(frontier);
  }

  /** Has the judged hours written anew even where no record changes, as a column's meaning has. */
  public void rewriteAll() {
    rewritesAll = true;
  }

  /** Says how exact the versions of some hours are. A later call stands above an earlier one. */
  public void markVersions(String state, long from, long to) {
    versions
        .computeIfAbsent(state, unused -> new TimeRanges())
        .add(Math.max(0, from), Math.min(TimeRanges.END_OF_TIME, to));
  }

  /** Counts stored rows of a sealed hour that the staged changes remove. */
  public void removed(Input input, long hour, long rows) {
    removedByHour.get(input).merge(hour, rows, Long::sum);
  }

  /** Counts other records of the stream that they remove. */
  public void took(TakenRecords.Kind kind, Input input, long records) {
    taken
        .computeIfAbsent(kind, unused -> PerInput.of(each -> new LongAdder()))
        .get(input)
        .add(records);
  }

  /** Adds properties to the commit that finishes the run. */
  public void atLastCommit(Consumer<GuardedCommit> properties) {
    lastCommit.add(properties);
  }

  /** Returns whether it is that of a reconcile or a load. */
  public boolean isPlain() {
    return command == null;
  }

  @Nullable String command() {
    return command;
  }

  TimeRanges hours() {
    return hours;
  }

  OptionalLong sealedUntil() {
    return sealedUntil;
  }

  boolean rewritesAll() {
    return rewritesAll;
  }

  Map<Long, Long> removedByHour(Input input) {
    return removedByHour.get(input);
  }

  Correction.Repaired describe(long hour, long readyUntil) {
    String state =
        versions.keySet().stream()
            .filter(each -> requireNonNull(versions.get(each)).contains(hour))
            .reduce((earlier, later) -> later)
            .orElse(null);
    return new Correction.Repaired(command, hour >= readyUntil, state);
  }

  void addTo(GuardedCommit last, TakenRecords totals) {
    taken.forEach(
        (kind, records) ->
            Stream.of(Input.values())
                .forEach(input -> totals.add(kind, input, records.get(input).sum(), last)));
    lastCommit.forEach(properties -> properties.accept(last));
  }

  @Override
  public void close() {
    staged.close();
  }
}
