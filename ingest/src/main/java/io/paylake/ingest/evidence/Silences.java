package io.paylake.ingest.evidence;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Missing;
import io.paylake.common.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Takes the partitions' records in the order of time, and begins, ends and judges the silences
 * between them.
 */
final class Silences {
  /** After this long without any record, a silence that is not doubted yet will not be. */
  private static final long SETTLED_MILLIS = 3 * Times.HOUR;

  final List<PartitionTraffic> partitions = new ArrayList<>();
  private final ShopTraffic traffic;
  private final SilenceJudge judge;
  private final Lack lack;
  private final boolean complete;

  /**
   * If the input is said to be complete, only known outages go on, and those in which orders get no
   * payments at all.
   */
  Silences(ShopTraffic traffic, boolean complete) {
    this.traffic = traffic;
    this.judge = new SilenceJudge(traffic);
    this.lack = new Lack(traffic);
    this.complete = complete;
  }

  /** Takes records that event time has reached, or passed. */
  void add(PartitionTraffic partition, Span span, long watermark) {
    if (span.newest() > partition.heardUntil) {
      if (partition.silence() != null || isDue(partition, watermark)) {
        beginDue(watermark);
      }
      end(partition, span, watermark);
    }
    traffic.add(partition.input, span);
    partition.add(span);
    for (Silence silence : partition.silences) {
      if (!silence.isOngoing() && span.oldest() < silence.until) {
        silence.addBacklog(
            span,
            lack.lateShare(partition.input, watermark - Math.max(span.oldest(), silence.from)));
      }
      if (!silence.isOngoing()
          && span.newest() >= silence.until
          && silence.addCatchUp(span, partition.input)) {
        partition.batches.add(silence.from, silence.until);
      }
    }
  }

  /** Begins a silence for each partition that event time has gone on without. */
  void beginDue(long watermark) {
    for (PartitionTraffic partition : partitions) {
      if (isDue(partition, watermark)) {
        var silence =
            new Silence(
                silentSince(partition),
                traffic.newest(partition.input) == Times.NONE
                    ? Usual.UNKNOWN
                    : Usual.of(partition, traffic));
        silence.excusedUntil = partition.batches.overdueAfter(silence.from);
        partition.silences.add(silence);
      }
    }
  }

  /** A partition that has never been used is not missed, unless its whole input is. */
  private long silentSince(PartitionTraffic partition) {
    long last =
        traffic.newest(partition.input) == Times.NONE
            ? Math.max(partition.heardUntil, traffic.firstTime())
            : partition.heardUntil;
    return last == Times.NONE ? last : Math.max(last, partition.judgedUntil);
  }

  private boolean isDue(PartitionTraffic partition, long watermark) {
    long ofInput = traffic.newest(partition.input);
    long since = silentSince(partition);
    return (!complete
            || (partition.input == Input.PAYMENTS
                && ofInput != Times.NONE
                && traffic.newest(Input.ORDERS) > ofInput + traffic.rules.windowMillis()))
        && since != Times.NONE
        && watermark > since
        && watermark - since > partition.idleAfterMillis
        && !partition.retired
        && partition.silence() == null
        && (ofInput == Times.NONE
            || partition.pace.isNotable(watermark - since)
            || traffic.pace.get(partition.input).isNotable(watermark - ofInput));
  }

  private void end(PartitionTraffic partition, Span next, long watermark) {
    Silence silence = partition.silence();
    if (silence != null) {
      if (judge.areOrdersMissed(
          silence.usual, traffic.rules.frontierAt(watermark), watermark, partition.input)) {
        partitions.stream()
            .filter(other -> other != partition)
            .forEach(other -> split(other, watermark));
      }
      judgeUnsealed(partition, watermark);
      silence.until = Math.max(silence.from, watermark);
      partition.judgedUntil = silence.until;
    }
    if (traffic.newest(partition.input) == Times.NONE) {
      partitions.stream()
          .filter(
              other ->
                  other.input == partition.input
                      && other.heardUntil == Times.NONE
                      && other != partition)
          .forEach(other -> other.silences.clear());
    } else if (partition.heardUntil != Times.NONE
        && traffic.newest(partition.input) > partition.heardUntil) {
      partition.addPause(
          traffic.recent.get(partition.input).sum(partition.heardUntil, next.oldest()),
          silence != null && silence.doubted);
    }
  }

  /**
   * Keeps what a silence lacks so far, since the record that ends another will hide that the shop
   * was silent.
   */
  private void split(PartitionTraffic partition, long watermark) {
    judgeUnsealed(partition, watermark);
    Silence silence = partition.silence();
    if (silence != null && !silence.missing.isEmpty() && !silence.cutOff) {
      silence.until = watermark;
      partition.silences.add(new Silence(watermark, silence.usual));
    }
  }

  void judgeUnsealed(PartitionTraffic partition, long watermark) {
    Silence silence = partition.silence();
    if (silence != null && watermark > silence.from) {
      judge.judge(partition, silence, traffic.rules.frontierAt(watermark), watermark);
    }
  }

  /** Judges the hours from one up to another, while no record comes, and gives the suspect ones. */
  void seal(long from, long until, long watermark, Consumer<FlaggedTime> flags) {
    beginDue(watermark);
    long lastRecord = Math.max(traffic.newest(Input.ORDERS), traffic.newest(Input.PAYMENTS));
    long first =
        all()
            .mapToLong(silence -> Times.hourOf(silence.from - traffic.rules.windowMillis()))
            .min()
            .orElse(until);
    for (long hour = Math.max(from, first);
        hour < until
            && (hour <= lastRecord + SETTLED_MILLIS || all().anyMatch(silence -> silence.doubted));
        hour += Times.HOUR) {
      seal(hour, flags);
    }
  }

  private Stream<Silence> all() {
    return partitions.stream().flatMap(partition -> partition.silences.stream());
  }

  private void seal(long hour, Consumer<FlaggedTime> flags) {
    long end = hour + Times.HOUR;
    long watermark = end + traffic.rules.sealDelayMillis();
    List<FlaggedTime> silent = new ArrayList<>();
    double lacking = 0;
    for (PartitionTraffic partition : partitions) {
      Silence ongoing = partition.silence();
      if (ongoing != null && ongoing.from < watermark) {
        judge.judge(partition, ongoing, hour, watermark);
        ongoing.sealed = ongoing.sealed.plus(judge.observe(partition, ongoing, hour, end));
      }
      double records =
          partition.silences.stream()
              .flatMap(silence -> silence.lack(watermark).stream())
              .mapToDouble(span -> lack.neededBy(hour, partition.input, span))
              .sum();
      if (records > 0) {
        lacking += records;
        double unsent =
            partition.silences.stream().mapToDouble(silence -> silence.unsentIn(hour)).sum();
        silent.add(
            new FlaggedTime(
                Flag.SUSPECT,
                hour,
                end,
                partition.name,
                Missing.of(partition.input, Math.round(unsent))));
      }
      partition.silences.removeIf(silence -> silence.until <= end);
      if (ongoing != null
          && hour - ongoing.from > Evidence.RETIRED_AFTER_MILLIS
          && traffic.newest(partition.input) > ongoing.from + Times.DAY) {
        partition.retired = true;
        partition.silences.clear();
      }
    }
    if (lack.isTooMuch(lacking, hour)) {
      silent.forEach(flags);
    }
  }
}
