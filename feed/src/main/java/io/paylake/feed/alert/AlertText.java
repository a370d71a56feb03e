package io.paylake.feed.alert;

import static io.paylake.common.text.RoughDuration.rough;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.paylake.common.Input;
import io.paylake.ingest.evidence.SilentPartition;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Words an incident, or its end, for a person who has been called away from something else. */
record AlertText(long earlyMillis, ZoneId zone) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ROOT);
  private static final int MOST_NAMED = 4;
  private static final int LONGEST_NAME = 100;

  String of(Incident incident) {
    Incident.End end = incident.end();
    Incident.Fall fall = incident.fall();
    if (fall == null) {
      return end == null ? silent(incident) : heardAgain(incident, end);
    }
    return end == null ? fallen(incident, fall) : ended(incident, end);
  }

  /** Words an open incident for a reader who may come long after its figures were taken. */
  String asFound(Incident incident) {
    return "As found at %s: %s"
        .formatted(time(incident.detectedAt()), StringUtils.uncapitalize(of(incident)));
  }

  private String fallen(Incident incident, Incident.Fall fall) {
    Trials trials = fall.trials();
    String counted =
        incident.kind() == Incident.Kind.SUCCESS_RATE
            ? "first attempts succeeded"
            : "orders were paid within " + rough(earlyMillis);
    String code = fall.failureCode();
    return "The %s has fallen to %s, from %s. Since %s, %s of %s %s.%s"
        .formatted(
            subject(incident),
            percent(trials.rate()),
            percent(fall.usualRate()),
            time(incident.since()),
            trials.succeeded(),
            trials.total(),
            counted,
            code == null ? "" : " The commonest failure code is \"" + code + "\".");
  }

  private String ended(Incident incident, Incident.End end) {
    String lasted = rough(end.time() - incident.since());
    String usual = percent(requireNonNull(incident.fall()).usualRate());
    return end.recovered()
        ? "Resolved: the %s is back at %s, after %s. It was %s before."
            .formatted(subject(incident), percent(end.trials().rate()), lasted, usual)
        : "Closed: the %s has not been seen back at %s in %s. paylake learns its level anew."
            .formatted(subject(incident), usual, lasted);
  }

  private static String subject(Incident incident) {
    Segment segment = requireNonNull(incident.fall()).segment();
    if (incident.kind() == Incident.Kind.EARLY_PAY_RATE) {
      return "early pay rate";
    }
    if (segment.dimension() == null) {
      return "success rate of all payments";
    }
    return segment.value() == null
        ? "success rate of payments with no " + segment.dimension()
        : "success rate of %s \"%s\"".formatted(segment.dimension(), segment.value());
  }

  private String silent(Incident incident) {
    return "The %s have gone silent on %s. No usable record has come for %s, since %s, which is unlike a lull."
        .formatted(
            inputs(incident),
            names(incident.silent()),
            rough(incident.detectedAt() - incident.since()),
            time(incident.since()));
  }

  private static String heardAgain(Incident incident, Incident.End end) {
    return "Resolved: the silence of the %s on %s has ended, after %s."
        .formatted(
            inputs(incident), names(incident.silent()), rough(end.time() - incident.since()));
  }

  private static String inputs(Incident incident) {
    return incident.silent().stream()
        .map(SilentPartition::input)
        .distinct()
        .sorted()
        .map(Input::label)
        .collect(joining(" and "));
  }

  private static String names(List<SilentPartition> partitions) {
    String named =
        partitions.stream()
            .map(each -> StringUtils.abbreviateMiddle(each.name(), "...", LONGEST_NAME))
            .sorted()
            .limit(MOST_NAMED)
            .collect(joining(", "));
    int others = partitions.size() - MOST_NAMED;
    return others > 0 ? named + " and " + others + " more" : named;
  }

  private static String percent(double rate) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * rate);
  }

  private String time(long millis) {
    return TIME.format(Instant.ofEpochMilli(millis).atZone(zone));
  }
}
