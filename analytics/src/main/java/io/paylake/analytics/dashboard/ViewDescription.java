package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.analytics.reporting.FailureCoverage;
import io.paylake.common.Input;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.table.ProgressRow;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a page must know before it asks for cards. It reads no data file.
 *
 * @param moment the id under which cards are read from the same state
 * @param period with the start of each of its steps
 * @param weekly whether the baseline is the week before
 * @param newest the minutes of the card {@code now}, if there is one
 */
record ViewDescription(
    String moment,
    String zone,
    OffsetDateTime now,
    long windowMillis,
    long checkpointMillis,
    List<String> dimensions,
    @Nullable Bounds stored,
    Axis period,
    Bounds previous,
    Bounds next,
    Bounds weekBefore,
    Bounds baseline,
    boolean weekly,
    Failures failures,
    @Nullable OffsetDateTime committedAt,
    @Nullable Axis newest,
    boolean sampled,
    List<String> incidents) {

  record Bounds(OffsetDateTime from, OffsetDateTime to) {}

  record Axis(
      OffsetDateTime from, OffsetDateTime to, long stepMillis, List<OffsetDateTime> steps) {}

  /** How far failed attempts are known. {@code gap} is for some time of the period. */
  record Failures(boolean configured, List<String> blindBlocks, boolean gap) {}

  static ViewDescription of(String id, Cards cards, long now) {
    Moment moment = cards.moment();
    Period period = cards.period();
    ZoneId zone = period.zone();
    TimeSpan stored = moment.stored();
    TimeSpan newest = moment.newestMinutes();
    ProgressRow commit = moment.lastCommit();
    FailureCoverage failures = moment.failures();
    OpenFigures open = Objects.requireNonNullElse(moment.open(), OpenFigures.NONE);
    return new ViewDescription(
        id,
        zone.getId().equals("Z") ? "UTC" : zone.getId(),
        local(now, zone),
        moment.settings().rules().windowMillis(),
        moment.warehouse().config().checkpoints().intervalMillis(),
        moment.dimensions().stream().map(Dimension::key).toList(),
        stored == null ? null : local(stored, zone),
        axisOf(period),
        local(period.neighbour(-1), zone),
        local(period.neighbour(1), zone),
        local(period.weekBefore(stored), zone),
        local(cards.baseline(Input.ORDERS), zone),
        cards.isWeekly(),
        new Failures(
            failures.configured(), failures.blindBlocks(), failures.hasGapIn(period.span())),
        commit == null ? null : local(commit.committedAt(), zone),
        newest == null ? null : axisOf(new Period(newest, zone)),
        open.sampled(),
        open.incidents());
  }

  private static Axis axisOf(Period period) {
    ZoneId zone = period.zone();
    return new Axis(
        local(period.span().from(), zone),
        local(period.span().to(), zone),
        period.step().millis,
        period.step().startsIn(period.span(), zone).stream()
            .map(start -> local(start, zone))
            .toList());
  }

  private static Bounds local(TimeSpan span, ZoneId zone) {
    return new Bounds(local(span.from(), zone), local(span.to(), zone));
  }

  private static OffsetDateTime local(long time, ZoneId zone) {
    return OffsetDateTime.ofInstant(Instant.ofEpochMilli(time), zone);
  }
}
