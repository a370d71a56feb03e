package io.paylake.feed.alert;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.feed.alert.Incident.Kind;
import io.paylake.ingest.evidence.SilentPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens and ends incidents, from counts in the order of event time. It knows no wall clock, so a
 * replay is judged like a live stream.
 */
final class IncidentDetector {
  private final long earlyMillis;
  private final SuccessRates successRates;
  private final SilenceIncidents silences = new SilenceIncidents();
  private final List<Incident> ended = new ArrayList<>();
  private RateMonitor earlyPay = new RateMonitor();
  private @Nullable OpenFall earlyPayFall;

  /** Another incident accounts for the early pay rate of the orders up to this time. */
  private long explainedUntil = Times.NONE;

  private long time = Times.NONE;

  IncidentDetector(AlertSettings settings) {
    this.earlyMillis = EarlyPayments.periodMillis(settings.rules());
    this.successRates = new SuccessRates(settings.dimensions());
  }

  /** Returns the time up to which it has judged. */
  long time() {
    return time;
  }

  /** Takes a step, unless it has had it. */
  void add(StepCounts step) {
    if (step.end() <= time) {
      return;
    }
    time = step.end();
    successRates.add(time, step.attempts(), ended::add);
    if (!successRates.open.isEmpty() || !silences.open().isEmpty()) {
      explainedUntil = time;
      earlyPay.reset();
    }
    if (earlyPayFall != null) {
      followEarlyPay(earlyPayFall.add(time, step.earlyPay()));
    } else if (step.earlyPay().total() > 0 && time - earlyMillis > explainedUntil) {
      judgeEarlyPay(step.earlyPay());
    }
  }

  private void judgeEarlyPay(Trials step) {
    earlyPay.add(time, step, 1, true);
    if (earlyPay.score() >= RateMonitor.CONCLUSIVE) {
      long since = earlyPay.since() - earlyMillis;
      Incident.Fall fall = earlyPay.fallOf(Segment.ALL);
      earlyPayFall =
          new OpenFall(new Incident(Kind.EARLY_PAY_RATE, since, time, fall, List.of(), null));
      earlyPay.reset();
    }
  }

  private void followEarlyPay(@Nullable Incident over) {
    if (over != null) {
      Incident.End end = requireNonNull(over.end());
      ended.add(
          over.ended(new Incident.End(end.time() - earlyMillis, end.trials(), end.recovered())));
      earlyPayFall = null;
      earlyPay = end.recovered() ? earlyPay : new RateMonitor();
    }
  }

  /** Moves to a time up to which it has had every step, and takes what is silent then. */
  void advance(long until, List<SilentPartition> silent) {
    silences.advance(until, silent, ended::add);
    add(new StepCounts(until, List.of(), Trials.NONE));
  }

  /** Returns the open incidents for which there is evidence from a time on. */
  List<Incident> openAndConfirmed(long since) {
    Stream<Incident> falls =
        Stream.concat(successRates.open.stream(), Stream.ofNullable(earlyPayFall))
            .filter(each -> each.confirmedAt() >= since)
            .map(each -> each.incident);
    return Stream.concat(silences.gatheredBy(time).filter(unused -> time >= since), falls).toList();
  }

  /** Returns the incidents that have ended since the last call. */
  List<Incident> takeEnded() {
    List<Incident> taken = List.copyOf(ended);
    ended.clear();
    return taken;
  }

  /** Goes on with the incidents that were open at a time, in the place of its own. */
  void resume(long at, List<Incident> open) {
    ended.clear();
    explainedUntil = at;
    silences.resume(ofKind(Kind.SILENCE, open).toList());
    successRates.open.clear();
    successRates.forgetEvidence();
    ofKind(Kind.SUCCESS_RATE, open).map(OpenFall::new).forEach(successRates.open::add);
    earlyPay.reset();
    earlyPayFall = ofKind(Kind.EARLY_PAY_RATE, open).map(OpenFall::new).findFirst().orElse(null);
  }

  private static Stream<Incident> ofKind(Kind kind, List<Incident> incidents) {
    return incidents.stream().filter(each -> each.kind() == kind);
  }

  /** Returns the time and the baselines. The open incidents are in the {@link AlertJournal}. */
  byte[] toBytes() {
    var out = new ByteWriter();
    out.writeOptional(time);
    earlyPay.baseline.write(out);
    successRates.monitors.write(out);
    return out.toByteArray();
  }

  void restore(byte[] saved, Predicate<Segment> unwanted) {
    var in = new ByteReader(saved);
    time = in.readOptional();
    earlyPay.baseline.read(in);
    successRates.monitors.read(in);
    successRates.monitors.removeIf(unwanted);
  }
}
