package io.paylake.ingest.evidence;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows each partition's silences, and flags the hours that may lack records for them. An hour is
 * judged when it is sealed, so a backlog that has come in time by then leaves no trace.
 *
 * <p>Each subtask of the join has one. All see the same reports, and each its own sample of order
 * ids.
 */
public final class Evidence {
  /**
   * A partition that is silent for this long, while others of its input go on, is no longer
   * expected back.
   */
  public static final long RETIRED_AFTER_MILLIS = 3 * Times.DAY;

  private final Rules rules;
  private final ShopTraffic traffic;
  private final SilenceJudge judge;
  private final Lack lack;
  private final OrderIdSample sample;
  private final PerInput<Map<String, PartitionTraffic>> partitions =
      PerInput.of(input -> new TreeMap<>());
  private final List<PartitionTraffic> all = new ArrayList<>();
  private final Map<String, Long> presumed = new HashMap<>();
  private long suspectUntil = Times.NONE;

  /** Starts from what {@link #toBytes} gave, or from nothing if that is empty. */
  public Evidence(Rules rules, int subtasks, byte[] saved) {
    this.rules = rules;
    this.traffic = new ShopTraffic(rules);
    this.judge = new SilenceJudge(traffic);
    this.lack = new Lack(traffic);
    this.sample = new OrderIdSample(traffic, subtasks);
    if (saved.length > 0) {
      var in = new ByteReader(saved);
      traffic.read(in);
      in.readAll(PartitionTraffic::read).forEach(this::add);
    }
  }

  private PartitionTraffic add(PartitionTraffic partition) {
    partitions.get(partition.input).put(partition.name, partition);
    all.add(partition);
    return partition;
  }

  public OrderIdSample sample() {
    return sample;
  }

  /**
   * Takes outages that an earlier job knew of: by a partition's name or an input's label, the time
   * of its last record.
   */
  public void presume(Map<String, Long> outages) {
    presumed.putAll(outages);
  }

  /**
   * Takes a reader's report, before the watermark moves for it.
   *
   * @param mayBegin false if the user vouches that the input is complete, as in a drain. Then only
   *     a known outage goes on.
   */
  public void accept(Input input, PartitionReport report, long watermark, boolean mayBegin) {
    PartitionTraffic partition = partitions.get(input).get(report.name());
    if (partition == null) {
      partition = add(new PartitionTraffic(input, report.name()));
      resume(partition, presumed.get(input.label()));
    }
    resume(partition, presumed.isEmpty() ? null : presumed.remove(report.name()));
    long newest = report.watermark();
    for (Span span : report.arrivals()) {
      newest = Math.max(newest, span.newest());
    }
    if (newest > partition.heardUntil) {
      onReturn(partition, report, watermark);
      partition.heardUntil = newest;
    }
    partition.watermark = Math.max(partition.watermark, report.watermark());
    for (Span span : report.arrivals()) {
      addArrivals(partition, span, watermark);
    }
    dropSettled(partition, report.silent(), watermark);
    if (!mayBegin) {
      partition.silences.removeIf(silence -> silence.isOngoing() && !silence.doubted);
    } else if (report.silent() && !partition.retired && partition.silence() == null) {
      begin(partition);
    }
  }

  private void resume(PartitionTraffic partition, @Nullable Long since) {
    if (since != null && partition.heardUntil <= since) {
      Silence silence = partition.silence();
      if (silence == null) {
        partition.heardUntil = since;
        silence = new Silence(since, Usual.UNKNOWN);
        partition.silences.add(silence);
      }
      silence.cutOff |= !silence.doubted;
      silence.doubted = true;
    }
  }

  /** A partition that has never been used is not missed, unless its whole input is. */
  private void begin(PartitionTraffic partition) {
    if (traffic.newest(partition.input) != Times.NONE && partition.heardUntil != Times.NONE) {
      partition.silences.add(new Silence(partition.heardUntil, Usual.of(partition, traffic)));
    } else if (traffic.newest(partition.input) == Times.NONE
        && traffic.firstTime() != Long.MAX_VALUE) {
      partition.silences.add(
          new Silence(Math.max(partition.heardUntil, traffic.firstTime()), Usual.UNKNOWN));
    }
  }

  private void onReturn(PartitionTraffic partition, PartitionReport report, long watermark) {
    Silence silence = partition.silence();
    if (silence != null) {
      if (traffic.newest(partition.input) < watermark
          && judge.areOrdersMissed(
              silence.usual, rules.frontierAt(watermark), watermark, partition.input)) {
        all.stream().filter(other -> other != partition).forEach(other -> split(other, watermark));
      }
      judgeUnsealed(partition, watermark);
      silence.until = Math.max(silence.from, watermark);
    }
    if (traffic.newest(partition.input) == Times.NONE) {
      partitions.get(partition.input).values().stream()
          .filter(other -> other.heardUntil == Times.NONE && other != partition)
          .forEach(other -> other.silences.clear());
    } else if (partition.heardUntil != Times.NONE
        && traffic.newest(partition.input) > partition.heardUntil) {
      long next =
          report.arrivals().stream()
              .mapToLong(Span::oldest)
              .filter(time -> time > partition.heardUntil)
              .min()
              .orElse(partition.heardUntil);
      partition.addPause(
          traffic.recent.get(partition.input).sum(partition.heardUntil, next),
          silence != null && silence.doubted);
    }
    partition.addPausesOf(report, partitions.get(partition.input).size() - 1);
    partition.retired = false;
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

  private void judgeUnsealed(PartitionTraffic partition, long watermark) {
    Silence silence = partition.silence();
    if (silence != null && watermark > silence.from) {
      judge.judge(partition, silence, rules.frontierAt(watermark), watermark);
    }
  }

  private void addArrivals(PartitionTraffic partition, Span span, long watermark) {
    traffic.add(partition.input, span);
    partition.add(span);
    for (Silence silence : partition.silences) {
      if (!silence.isOngoing() && span.oldest() <= silence.until) {
        silence.addBacklog(
            span,
            lack.lateShare(partition.input, watermark - Math.max(span.oldest(), silence.from)));
      }
    }
  }

  /** Forgets the silences whose backlog has come, if they leave nothing lacking. */
  private void dropSettled(PartitionTraffic partition, boolean silent, long watermark) {
    for (int index = partition.silences.size() - 1; index >= 0; index--) {
      Silence silence = partition.silences.get(index);
      if (!silence.isOngoing() && (silent || partition.watermark >= silence.until)) {
        List<Span> lacking = silence.lack(watermark);
        if (lacking.isEmpty() || silence.until <= rules.frontierAt(watermark)) {
          partition.silences.remove(index);
        }
        for (Span records : partition.input == Input.PAYMENTS ? lacking : List.<Span>of()) {
          if (records.newest() > suspectUntil && lack.isTooMuch(records)) {
            suspectUntil = records.newest();
          }
        }
      }
    }
  }

  /** Forgets the partitions that no reader has any more. */
  public void retainOnly(Input input, Set<String> names) {
    partitions.get(input).keySet().retainAll(names);
    all.removeIf(partition -> partition.input == input && !names.contains(partition.name));
  }

  /** Judges the hours that a move of the watermark seals, and gives the suspect ones. */
  public void advance(long before, long watermark, Consumer<FlaggedTime> flags) {
    long frontier = rules.frontierAt(watermark);
    if (frontier <= rules.frontierAt(before)) {
      return;
    }
    for (long hour = Math.max(rules.frontierAt(before), firstSilentHour());
        hour < frontier;
        hour = Math.max(hour + Times.HOUR, firstSilentHour())) {
      seal(hour, Math.min(watermark, hour + Times.HOUR + rules.sealDelayMillis()), flags);
    }
    traffic.dropBefore(frontier);
    sample.advance(watermark);
    all.forEach(partition -> partition.dropBefore(frontier));
  }

  private long firstSilentHour() {
    return all.stream()
        .flatMap(partition -> partition.silences.stream())
        .mapToLong(silence -> Times.hourOf(silence.from - rules.windowMillis()))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private void seal(long hour, long watermark, Consumer<FlaggedTime> flags) {
    Set<String> silent = new TreeSet<>();
    double lacking = 0;
    for (PartitionTraffic partition : all) {
      Silence ongoing = partition.silence();
      if (ongoing != null && ongoing.from < watermark) {
        judge.judge(partition, ongoing, hour, watermark);
        ongoing.sealed =
            ongoing.sealed.plus(judge.observe(partition, ongoing, hour, hour + Times.HOUR));
      }
      for (Silence silence : partition.silences) {
        double records =
            silence.lack(watermark).stream()
                .mapToDouble(span -> lack.neededBy(hour, partition.input, span))
                .sum();
        lacking += records;
        if (records > 0) {
          silent.add(partition.name);
        }
      }
      if (ongoing != null
          && hour - ongoing.from > RETIRED_AFTER_MILLIS
          && traffic.newest(partition.input) > ongoing.from + Times.DAY) {
        partition.retired = true;
        partition.silences.clear();
      }
    }
    if (lack.isTooMuch(lacking, hour)) {
      silent.forEach(
          name -> flags.accept(new FlaggedTime(Flag.SUSPECT, hour, hour + Times.HOUR, name)));
    }
  }

  /**
   * Returns the unsealed time that outages touch, as far as is known now. That of an outage which
   * goes on has no end.
   */
  public List<FlaggedTime> outages(long watermark) {
    List<FlaggedTime> outages = new ArrayList<>();
    for (PartitionTraffic partition : all) {
      judgeUnsealed(partition, watermark);
      for (Silence silence : partition.silences) {
        long from = Math.max(silence.from, rules.frontierAt(watermark));
        if (silence.isOngoing()
            ? silence.doubted
            : silence.lack(watermark).stream().anyMatch(lack::isTooMuch)) {
          outages.add(new FlaggedTime(Flag.SUSPECT, from, silence.until, partition.name));
        }
      }
    }
    return outages;
  }

  /**
   * Returns the time up to which no payment is thought to be missing, if that is before the
   * watermark.
   */
  public long paymentsHeardUntil(long watermark) {
    long heard = watermark;
    for (PartitionTraffic partition : partitions.get(Input.PAYMENTS).values()) {
      for (Silence silence : partition.silences) {
        boolean doubtful =
            silence.isOngoing()
                ? silence.from < heard
                    && judge.isDoubtful(partition, silence, rules.frontierAt(watermark), watermark)
                : partition.watermark < silence.until && partition.silence() == null;
        heard =
            doubtful
                ? Math.min(heard, silence.isOngoing() ? silence.from : partition.watermark)
                : heard;
      }
    }
    return heard;
  }

  /** Returns the end of the last time for which payments are known to be lacking. */
  public long suspectUntil() {
    return suspectUntil;
  }

  public byte[] toBytes() {
    var out = new ByteWriter();
    traffic.write(out);
    out.writeAll(all, PartitionTraffic::write);
    return out.toByteArray();
  }
}
