package io.paylake.feed.alert;

import io.paylake.common.Times;
import io.paylake.ingest.evidence.SilentPartition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Feeds the detector with the counts of all subtasks, and decides which of its incidents are news.
 *
 * <p>After a crash the stream reads again what it had announced, and may judge it a little
 * differently. So nothing is announced until event time is back where the journal ends, and there
 * the journal's open incidents replace the detector's.
 */
final class Announcer {
  /** Where announcements go. */
  interface Listener {
    Listener NONE =
        new Listener() {
          @Override
          public void announce(long time, List<Incident> news, List<Incident> open) {}

          @Override
          public void caughtUp() {}
        };

    /** Takes the incidents that have begun or ended, and all that are now announced and open. */
    void announce(long time, List<Incident> news, List<Incident> open);

    /** Learns that the stream has caught up with the wall clock. */
    void caughtUp();
  }

  private final AlertSettings settings;
  private final IncidentDetector detector;
  private final Listener listener;
  private final Map<Integer, Position> positions = new HashMap<>();
  private final NavigableMap<Long, StepCounts> steps = new TreeMap<>();
  private final Map<String, Incident> announced = new LinkedHashMap<>();
  private final long journalTime;
  private boolean resumed;

  private record Position(long time, List<SilentPartition> silent) {}

  Announcer(
      AlertSettings settings,
      IncidentDetector detector,
      AlertJournal.Entry journal,
      Listener listener) {
    this.settings = settings;
    this.detector = detector;
    this.listener = listener;
    this.journalTime = journal.time();
    this.resumed = journalTime == Times.NONE;
    journal.open().forEach(incident -> announced.put(incident.id(), incident));
  }

  void accept(AlertUpdate update, long now) {
    positions.put(update.subtask(), new Position(update.time(), update.silent()));
    update.steps().forEach(step -> steps.merge(step.end(), step, StepCounts::plus));
    long time = positions.values().stream().mapToLong(Position::time).min().orElseThrow();
    if (positions.size() < update.subtasks() || time <= detector.time()) {
      steps.headMap(detector.time(), true).clear();
      return;
    }
    while (!steps.isEmpty() && steps.firstKey() <= time) {
      resumeBefore(steps.firstKey());
      detector.add(steps.pollFirstEntry().getValue());
    }
    resumeBefore(time);
    detector.advance(
        time, positions.values().stream().flatMap(each -> each.silent().stream()).toList());
    List<Incident> ended = detector.takeEnded();
    if (resumed) {
      announce(time, ended, settings.freshFrom(now));
    }
    if (time >= settings.freshFrom(now)) {
      listener.caughtUp();
    }
  }

  List<Incident> open() {
    return List.copyOf(announced.values());
  }

  private void resumeBefore(long time) {
    if (!resumed && time > journalTime) {
      resumed = true;
      detector.resume(journalTime, open());
    }
  }

  private void announce(long time, List<Incident> ended, long freshFrom) {
    List<Incident> news = new ArrayList<>();
    for (Incident incident : ended) {
      if (announced.remove(incident.id()) != null) {
        news.add(incident);
      }
    }
    boolean changed = !news.isEmpty();
    for (Incident incident : detector.openAndConfirmed(freshFrom)) {
      Incident before = announced.put(incident.id(), incident);
      changed |= !incident.equals(before);
      if (before == null) {
        news.add(incident);
      }
    }
    if (changed) {
      listener.announce(time, news, open());
    }
  }
}
