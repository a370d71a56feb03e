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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Flags the hours that may lack records because a partition was silent. It looks at the readers'
 * counts only as the watermark reaches them, so a replay is judged like a live stream. An hour is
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
  private final Silences silences;
  private final OrderIdSample sample;
  private final PerInput<Map<String, PartitionTraffic>> partitions =
      PerInput.of(input -> new HashMap<>());
  private final PriorityQueue<Arrival> ahead =
      new PriorityQueue<>(Comparator.comparingLong(each -> each.span.oldest()));
  private final Map<String, Long> presumed = new HashMap<>();
  private long suspectUntil = Times.NONE;

  /**
   * A recovery reads some partitions again from much earlier than others, which would distort their
   * shares.
   */
  private final long firstCounted;

  private record Arrival(PartitionTraffic partition, Span span) {}

  /**
   * Starts from what {@link #toBytes} gave, or from nothing if that is empty.
   *
   * @param complete whether the user vouches for the input, as in a drain
   */
  public Evidence(Rules rules, int subtasks, boolean complete, long watermark, byte[] saved) {
    this.firstCounted =
        saved.length > 0 || watermark == Times.NONE ? Times.NONE : watermark - rules.windowMillis();
    this.rules = rules;
    this.traffic = new ShopTraffic(rules);
    this.silences = new Silences(traffic, complete);
    this.sample = new OrderIdSample(traffic, subtasks);
    if (saved.length > 0) {
      var in = new ByteReader(saved);
      traffic.read(in);
      for (int left = in.readSize(); left > 0; left--) {
        PartitionTraffic partition = add(PartitionTraffic.read(in));
        partition.silences.removeIf(silence -> complete && silence.isOngoing() && !silence.doubted);
        Span.readAll(in).forEach(span -> ahead.add(new Arrival(partition, span)));
      }
    }
  }

  private PartitionTraffic add(PartitionTraffic partition) {
    partitions.get(partition.input).put(partition.name, partition);
    silences.partitions.add(partition);
    if (partition.input == Input.PAYMENTS) {
      traffic.paymentBatches.add(partition.batches);
    }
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

  /** Takes a reader's report, before the watermark moves for it. */
  public void accept(Input input, PartitionReport report, long watermark) {
    PartitionTraffic partition = partitions.get(input).get(report.name());
    if (partition == null) {
      partition = add(new PartitionTraffic(input, report.name()));
      partition.judgedUntil = watermark;
      resume(partition, presumed.get(input.label()));
    }
    resume(partition, presumed.isEmpty() ? null : presumed.remove(report.name()));
    partition.idleAfterMillis = report.idleAfterMillis();
    partition.watermark = Math.max(partition.watermark, report.watermark());
    for (Span span : report.arrivals()) {
      traffic.orderRead(input == Input.ORDERS ? span.newest() : Times.NONE);
      if (span.oldest() > watermark) {
        ahead.add(new Arrival(partition, span));
      } else if (span.newest() >= firstCounted || partition.silence() != null) {
        silences.add(partition, span, watermark);
      }
    }
    dropSettled(partition, report.silent(), watermark);
  }

  private static void resume(PartitionTraffic partition, @Nullable Long since) {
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

  /** Forgets the silences whose backlog has come, if they leave nothing lacking. */
  private void dropSettled(PartitionTraffic partition, boolean silent, long watermark) {
    for (int index = partition.silences.size() - 1; index >= 0; index--) {
      Silence silence = partition.silences.get(index);
      if (!silence.isOngoing() && (silent || partition.watermark >= silence.until)) {
        List<Span> lacking = silence.lack(watermark);
        if (lacking.isEmpty() && !silence.awaitsBatch(watermark)) {
          partition.silences.remove(index);
        }
        for (Span records : partition.input == Input.PAYMENTS ? lacking : List.<Span>of()) {
          if (records.newest() > suspectUntil && new Lack(traffic).isTooMuch(records)) {
            suspectUntil = records.newest();
          }
        }
      }
    }
  }

  /** Forgets the partitions that no reader has any more. */
  public void retainOnly(Input input, Set<String> names) {
    Predicate<PartitionTraffic> gone =
        partition -> partition.input == input && !names.contains(partition.name);
    partitions.get(input).values().removeIf(gone);
    silences.partitions.removeIf(gone);
    ahead.removeIf(arrival -> gone.test(arrival.partition));
  }

  /** Follows a move of the watermark, and gives the suspect hours among those that it seals. */
  public void advance(long before, long watermark, Consumer<FlaggedTime> flags) {
    long time = before;
    while (!ahead.isEmpty() && ahead.element().span.oldest() <= watermark) {
      Arrival next = ahead.remove();
      seal(time, next.span.oldest(), flags);
      time = Math.max(time, next.span.oldest());
      silences.add(next.partition, next.span, time);
    }
    seal(time, watermark, flags);
  }

  private void seal(long before, long watermark, Consumer<FlaggedTime> flags) {
    long frontier = rules.frontierAt(watermark);
    if (frontier > rules.frontierAt(before)) {
      silences.seal(rules.frontierAt(before), frontier, watermark, flags);
      traffic.dropBefore(frontier);
      sample.advance(watermark);
      silences.partitions.forEach(partition -> partition.dropBefore(frontier));
    }
  }

  /**
   * Returns the unsealed time that outages touch, as far as is known now. That of an outage which
   * goes on has no end.
   */
  public List<FlaggedTime> outages(long watermark) {
    List<FlaggedTime> outages = new ArrayList<>();
    silences.beginDue(watermark);
    for (PartitionTraffic partition : silences.partitions) {
      silences.judgeUnsealed(partition, watermark);
      for (Silence silence : partition.silences) {
        long from = Math.max(silence.from, rules.frontierAt(watermark));
        // A partition whose next records are already read is back.
        long until =
            silence.isOngoing() && partition.watermark > watermark ? watermark : silence.until;
        if (silence.isOngoing()
            ? silence.doubted && watermark >= silence.excusedUntil
            : silence.lack(watermark).stream().anyMatch(new Lack(traffic)::isTooMuch)) {
          outages.add(new FlaggedTime(Flag.SUSPECT, from, until, partition.name));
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
    var judge = new SilenceJudge(traffic);
    long heard = watermark;
    silences.beginDue(watermark);
    for (PartitionTraffic partition : partitions.get(Input.PAYMENTS).values()) {
      for (Silence silence : partition.silences) {
        if (silence.isOngoing()
            && silence.from < heard
            && judge.isDoubtful(partition, silence, rules.frontierAt(watermark), watermark)) {
          heard = silence.from;
        } else if (partition.watermark < silence.until && partition.silence() == null) {
          heard = Math.min(heard, partition.watermark);
        }
      }
    }
    return heard;
  }

  /** Returns the end of the last time for which payments are known to be lacking. */
  public long suspectUntil() {
    return suspectUntil;
  }

  public byte[] toBytes() {
    Map<PartitionTraffic, List<Span>> spans =
        ahead.stream()
            .sorted(ahead.comparator())
            .collect(
                Collectors.groupingBy(
                    Arrival::partition, Collectors.mapping(Arrival::span, Collectors.toList())));
    var out = new ByteWriter();
    traffic.write(out);
    out.writeAll(
        silences.partitions,
        (partition, to) -> {
          partition.write(to);
          Span.writeAll(spans.getOrDefault(partition, List.of()), to);
        });
    return out.toByteArray();
  }
}
