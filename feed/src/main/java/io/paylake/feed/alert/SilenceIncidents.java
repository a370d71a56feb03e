package io.paylake.feed.alert;

import io.paylake.common.Times;
import io.paylake.ingest.evidence.SilentPartition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Groups the outages that the join's evidence has found into incidents. Partitions of either input
 * that stop at about the same time are one incident, which lasts until all are back.
 */
final class SilenceIncidents {
  private static final long TOGETHER_MILLIS = 15 * Times.MINUTE;

  /** A producer that crashes again just after its restart is the same incident. */
  private static final long BACK_FOR_MILLIS = 30 * Times.SECOND;

  /** Partitions that stop together pass {@code idle-after} some seconds apart. */
  private static final long GATHER_MILLIS = 10 * Times.SECOND;

  private final List<Followed> followed = new ArrayList<>();

  private static final class Followed {
    Incident incident;
    long backAt = Times.NONE;

    Followed(Incident incident) {
      this.incident = incident;
    }

    /** A silence that is no longer doubted, as when night comes, has not ended for that. */
    boolean lastsThrough(SilentPartition now) {
      return incident.silent().stream()
          .anyMatch(known -> isSame(known, now) && (now.outage() || now.since() <= known.since()));
    }
  }

  private static boolean isSame(SilentPartition left, SilentPartition right) {
    return left.input() == right.input() && left.name().equals(right.name());
  }

  /** Takes all that is silent at a time. A partition may be listed more than once. */
  void advance(long time, List<SilentPartition> silent, Consumer<Incident> ended) {
    boolean opened = false;
    List<SilentPartition> outages =
        silent.stream()
            .filter(SilentPartition::outage)
            .sorted(
                Comparator.comparingLong(SilentPartition::since)
                    .thenComparing(SilentPartition::name))
            .toList();
    for (SilentPartition outage : outages) {
      if (followed.stream().noneMatch(each -> each.lastsThrough(outage)) && !join(outage, opened)) {
        followed.add(
            new Followed(
                new Incident(
                    Incident.Kind.SILENCE, outage.since(), time, null, List.of(outage), null)));
        opened = true;
      }
    }
    for (Followed each : List.copyOf(followed)) {
      if (silent.stream().anyMatch(each::lastsThrough)) {
        each.backAt = Times.NONE;
      } else if (each.backAt == Times.NONE) {
        each.backAt = time;
      } else if (time - each.backAt >= BACK_FOR_MILLIS) {
        followed.remove(each);
        ended.accept(each.incident.ended(new Incident.End(each.backAt, Trials.NONE, true)));
      }
    }
  }

  /** Adds an outage to the newest incident, if that is new or began at about the same time. */
  private boolean join(SilentPartition outage, boolean newestIsNew) {
    if (followed.isEmpty()) {
      return false;
    }
    Followed newest = followed.get(followed.size() - 1);
    if (!newestIsNew && Math.abs(outage.since() - newest.incident.since()) > TOGETHER_MILLIS) {
      return false;
    }
    newest.incident =
        newest.incident.withSilent(
            Stream.concat(newest.incident.silent().stream(), Stream.of(outage)).toList());
    return true;
  }

  List<Incident> open() {
    return followed.stream().map(each -> each.incident).toList();
  }

  /** Returns the open incidents that have had the time to find all their partitions. */
  Stream<Incident> gatheredBy(long time) {
    return open().stream().filter(each -> time - each.detectedAt() >= GATHER_MILLIS);
  }

  void resume(List<Incident> open) {
    followed.clear();
    open.forEach(incident -> followed.add(new Followed(incident)));
  }
}
