package io.paylake.feed.alert;

import io.paylake.ingest.evidence.SilentPartition;
import java.util.ArrayList;
import java.util.List;

/** Keeps what is announced, and the journal's entry that would follow from it. */
final class Announcements implements Announcer.Listener {
  final List<Incident> news = new ArrayList<>();
  AlertJournal.Entry journal = AlertJournal.Entry.EMPTY;
  boolean caughtUp;

  @Override
  public void announce(long time, List<Incident> incidents, List<Incident> open) {
    news.addAll(incidents);
    journal = new AlertJournal.Entry(time, open, List.of());
  }

  @Override
  public void caughtUp() {
    caughtUp = true;
  }

  /** Returns lines such as "adyen" and "adyen resolved". */
  List<String> lines() {
    return news.stream().map(each -> cause(each) + ending(each.end())).toList();
  }

  private static String cause(Incident incident) {
    return switch (incident.kind()) {
      case EARLY_PAY_RATE -> "early pay";
      case SILENCE ->
          incident.silent().stream().map(SilentPartition::name).sorted().toList().toString();
      case SUCCESS_RATE ->
          incident.fall().segment().equals(Segment.ALL) ? "all" : incident.fall().segment().value();
    };
  }

  private static String ending(Incident.End end) {
    return end == null ? "" : end.recovered() ? " resolved" : " expired";
  }
}
