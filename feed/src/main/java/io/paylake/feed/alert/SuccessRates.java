package io.paylake.feed.alert;

import io.paylake.common.Dimensions;
import io.paylake.common.Times;
import io.paylake.feed.alert.StepCounts.Attempts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds falls of the success rate, and names the segment that explains each best. An open incident
 * takes its segment's attempts away from all other tests, so it is not found again in the overall
 * rate or under another dimension, while a second cause still is.
 */
final class SuccessRates {
  private static final int MOST_OPEN = 10;

  /** A segment that explains this much more than any other is named at once. */
  private static final double CLEAR_LEAD = 5;

  /** Among many values one will look worse by chance, and one may hold all of the traffic. */
  private static final double HEAD_START_OF_ALL = 3;

  private static final long LONGEST_DOUBT_MILLIS = 15 * Times.SECOND;

  final SegmentMonitors monitors = new SegmentMonitors();
  final List<OpenFall> open = new ArrayList<>();
  private final List<String> dimensions;
  private long inDoubtSince = Times.NONE;

  /** One segment's part of a step, and the most successes that could be expected of it. */
  private record Part(Trials trials, double mostExpected) {
    Part plus(Part other) {
      return new Part(trials.plus(other.trials), mostExpected + other.mostExpected);
    }
  }

  private record Suspect(Segment segment, RateMonitor monitor) {
    double explained() {
      return monitor.explained() + (segment.equals(Segment.ALL) ? HEAD_START_OF_ALL : 0);
    }
  }

  SuccessRates(List<String> dimensions) {
    this.dimensions = dimensions;
  }

  void add(long stepEnd, List<Attempts> step, Consumer<Incident> ended) {
    Map<OpenFall, Trials> ofIncidents = new HashMap<>();
    Map<Segment, Part> parts = new LinkedHashMap<>();
    for (Attempts attempts : step) {
      OpenFall owner = ownerOf(attempts.traits().dimensions());
      if (owner != null) {
        ofIncidents.merge(owner, attempts.trials(), Trials::plus);
      } else {
        share(attempts, parts);
      }
    }
    boolean conclusive = false;
    for (Map.Entry<Segment, Part> each : parts.entrySet()) {
      RateMonitor monitor = monitors.of(each.getKey());
      Trials trials = each.getValue().trials();
      double ceiling = each.getValue().mostExpected() / trials.total();
      monitor.add(stepEnd, trials, ceiling, isTypical(each.getKey()));
      conclusive |= monitor.score() >= RateMonitor.CONCLUSIVE;
    }
    for (OpenFall fall : List.copyOf(open)) {
      Incident over = fall.add(stepEnd, ofIncidents.getOrDefault(fall, Trials.NONE));
      if (over != null) {
        close(fall, over);
        ended.accept(over);
      }
    }
    if ((conclusive || inDoubtSince != Times.NONE) && open.size() < MOST_OPEN) {
      nameCause(stepEnd);
    }
    monitors.trim(stepEnd);
  }

  private @Nullable OpenFall ownerOf(Dimensions values) {
    for (OpenFall each : open) {
      Segment segment = each.fall.segment();
      if (segment.equals(segmentOf(values, segment.dimension()))) {
        return each;
      }
    }
    return null;
  }

  private Segment segmentOf(Dimensions values, @Nullable String dimension) {
    int place = dimension == null ? -1 : dimensions.indexOf(dimension);
    return new Segment(dimension, place < 0 ? null : values.get(place));
  }

  /**
   * Adds attempts to each segment that they are in. What is left beside an incident may always have
   * done worse than the whole, so no more is expected of it than of its own value.
   */
  private void share(Attempts attempts, Map<Segment, Part> parts) {
    Dimensions values = attempts.traits().dimensions();
    double ceiling = 1;
    for (OpenFall each : open) {
      Segment beside = segmentOf(values, each.fall.segment().dimension());
      ceiling = Math.min(ceiling, monitors.usualRate(beside));
    }
    var part = new Part(attempts.trials(), ceiling * attempts.count());
    String code = attempts.traits().failureCode();
    for (int place = -1; place < dimensions.size(); place++) {
      Segment segment =
          place < 0 ? Segment.ALL : new Segment(dimensions.get(place), values.get(place));
      parts.merge(segment, part, Part::plus);
      if (code != null) {
        monitors.of(segment).codes.add(code, attempts.count());
      }
    }
  }

  private boolean isTypical(Segment segment) {
    return open.stream()
        .allMatch(each -> Objects.equals(each.fall.segment().dimension(), segment.dimension()));
  }

  /** The first rate to be conclusive need not be the cause, so a close contest waits a little. */
  private void nameCause(long stepEnd) {
    List<Suspect> suspects =
        monitors
            .all()
            .filter(each -> each.getValue().score() > 0)
            .map(each -> new Suspect(each.getKey(), each.getValue()))
            .sorted(Comparator.comparingDouble(Suspect::explained).reversed())
            .toList();
    if (suspects.stream().noneMatch(each -> each.monitor().score() >= RateMonitor.CONCLUSIVE)) {
      inDoubtSince = Times.NONE;
      return;
    }
    Suspect best =
        suspects.stream()
            .filter(each -> each.monitor().score() >= RateMonitor.CONCLUSIVE / 2)
            .findFirst()
            .orElseThrow();
    boolean clear =
        suspects.stream()
            .allMatch(
                other -> other.equals(best) || other.explained() + CLEAR_LEAD <= best.explained());
    inDoubtSince = inDoubtSince == Times.NONE ? stepEnd : inDoubtSince;
    if (clear || stepEnd - inDoubtSince >= LONGEST_DOUBT_MILLIS) {
      Incident.Fall fall = best.monitor().fallOf(best.segment());
      long since = best.monitor().since();
      open.add(
          new OpenFall(
              new Incident(Incident.Kind.SUCCESS_RATE, since, stepEnd, fall, List.of(), null)));
      forgetEvidence();
    }
  }

  private void close(OpenFall fall, Incident over) {
    open.remove(fall);
    if (!Objects.requireNonNull(over.end()).recovered()) {
      // The segment's attempts return to every other rate, whose levels are then all out of date.
      monitors.removeIf(unused -> true);
    }
  }

  void forgetEvidence() {
    monitors.all().forEach(each -> each.getValue().reset());
    inDoubtSince = Times.NONE;
  }
}
