package io.paylake.ingest.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.ingest.Reading;
import io.paylake.ingest.evidence.OrderIdSample;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongToDoubleFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;

/**
 * A live shop, record by record, through the real clocks of its partitions and of one subtask of
 * the join. It knows which records the join would have missed.
 */
final class SimulatedShop {
  /** A Monday's midnight. */
  static final long START = at("00:00");

  private static final Rules RULES = Rules.DEFAULT;
  private static final long STEP = 5_000;
  private static final long IDLE_AFTER = 30_000;
  private static final long LATEST_PAYMENT = 2 * Times.HOUR;
  private static final Reading RECORD =
      new Reading.Usable(order("o", START), SourcePosition.UNKNOWN, false);

  /** Orders a second, by time. */
  LongToDoubleFunction rate;

  double paidInTime = 0.75;
  double paidLater = 0.05;
  long meanDelay = Times.MINUTE;
  int subtasks = 2;

  /**
   * If over one, a producer has no keys, and sends this many records to a partition before it picks
   * another.
   */
  int runLength = 1;

  /** If set, payments are booked and stamped in the first 20 s of each such span. */
  long batchMillis;

  /** By hour, the partitions for which it was flagged suspect. */
  final Map<Long, Set<String>> suspect = new TreeMap<>();

  final Long2LongOpenHashMap recordsByHour = new Long2LongOpenHashMap();
  final List<Outage> outages = new ArrayList<>();
  long now = START;
  EventClock clock;

  private final SplittableRandom random;
  private final PerInput<List<Partition>> partitions;
  private final LongArrayList[] duePayments = new LongArrayList[(int) (LATEST_PAYMENT / STEP) + 2];
  private final long[] sent = new long[2];
  private final int[] runPartition = new int[2];
  private long recordsInHour;

  /** Producers that stop for a while. They then send what they had kept, or else it is lost. */
  static final class Outage {
    final Predicate<String> partitions;
    final String name;
    final long from;
    final long until;
    final boolean keepsBacklog;

    /**
     * When the last of its partitions brought a record again. Until then nobody can know that it is
     * over.
     */
    long heardAt;

    /** By hour, the records that it kept from the join. */
    final Long2LongOpenHashMap lack = new Long2LongOpenHashMap();

    Outage(String partitions, long from, long until, boolean keepsBacklog) {
      this.partitions = Pattern.compile(partitions).asMatchPredicate();
      this.name = partitions;
      this.from = from;
      this.until = until;
      this.keepsBacklog = keepsBacklog;
    }
  }

  private static final class Partition {
    final Input input;
    final String name;
    final LongArrayList backlog = new LongArrayList();
    PartitionClock clock;
    Outage outage;
    final List<Outage> unheard = new ArrayList<>();

    Partition(Input input, int number) {
      this.input = input;
      this.name = input.label() + "-" + number;
    }
  }

  SimulatedShop(long seed, int partitionCount, LongToDoubleFunction rate) {
    this.random = new SplittableRandom(seed);
    this.rate = rate;
    this.partitions =
        PerInput.of(
            input ->
                IntStream.range(0, partitionCount)
                    .mapToObj(number -> new Partition(input, number))
                    .toList());
    Arrays.setAll(duePayments, step -> new LongArrayList());
  }

  Outage stop(String partitionPattern, long from, long until, boolean keepsBacklog) {
    outages.add(new Outage(partitionPattern, from, until, keepsBacklog));
    return outages.get(outages.size() - 1);
  }

  /** Starts the job, from the bytes of its last checkpoint if it has run. */
  void restart() {
    ClockState state = ClockState.startingAt(Times.NONE, Times.NONE, Map.of());
    if (clock != null) {
      var out = new ByteWriter();
      var codec = new ClockState.StoredForm();
      codec.write(clock.state(true), out);
      state = state.merge(codec.read(new ByteReader(out.toByteArray()), codec.version()));
    }
    clock = new EventClock(RULES, RunMode.LIVE, state, subtasks);
    for (Input input : Input.values()) {
      for (Partition partition : partitions.get(input)) {
        var generator =
            new BoundedOutOfOrdernessWatermarks<Reading>(
                Duration.ofSeconds(input == Input.ORDERS ? 5 : 0));
        partition.clock =
            new PartitionClock(
                partition.name, generator, IDLE_AFTER, 5 * Times.MINUTE, clock.watermark(), now);
        partition.clock.readUpTo(0);
      }
    }
  }

  /** Has a job touch so many old payments of the first partition now. */
  void touchOldPayments(int rows) {
    for (int row = 0; row < rows; row++) {
      partitions.get(Input.PAYMENTS).get(0).clock.onEvent(RECORD, now, now, now);
    }
  }

  SimulatedShop runUntil(long time) {
    if (clock == null) {
      restart();
    }
    while (now < time) {
      step();
    }
    return this;
  }

  private void step() {
    long from = now;
    now += STEP;
    updateOutages(from);
    double perMilli = rate.applyAsDouble(from) / 1000;
    for (double time = gap(perMilli); time < STEP; time += gap(perMilli)) {
      place(from + (long) time);
    }
    LongArrayList due = dueAt(from);
    for (int index = 0; index < due.size(); index += 3) {
      produce(Input.PAYMENTS, due.getLong(index), due.getLong(index + 1), due.getLong(index + 2));
    }
    due.clear();
    for (Input input : Input.values()) {
      report(input);
    }
    if (now % (10 * Times.MINUTE) == 0) {
      clock.evidence().outages(clock.watermark());
    }
    if (now % Times.MINUTE == 0) {
      recordsByHour.addTo(Times.hourOf(from), recordsInHour);
      recordsInHour = 0;

      clock.takeFlags().stream()
          .filter(flagged -> flagged.flag() == Flag.SUSPECT)
          .forEach(
              flagged ->
                  suspect
                      .computeIfAbsent(flagged.from(), hour -> new TreeSet<>())
                      .add(flagged.partition()));
    }
  }

  private double gap(double perMilli) {
    return perMilli == 0 ? STEP : random.nextExponential() / perMilli;
  }

  private void updateOutages(long time) {
    for (Outage outage : outages) {
      for (Input input :
          time >= outage.from && time < outage.until + STEP ? Input.values() : new Input[0]) {
        for (Partition partition : partitions.get(input)) {
          if (time < outage.until
              && partition.outage == null
              && outage.partitions.test(partition.name)) {
            partition.outage = outage;
          } else if (time >= outage.until && partition.outage == outage) {
            sendBacklog(partition);
          }
        }
      }
    }
  }

  private void sendBacklog(Partition partition) {
    LongArrayList kept = partition.backlog;
    for (int index = 0; index < kept.size(); index += 3) {
      long time = kept.getLong(index);
      boolean orderClosed =
          clock.watermark()
              > kept.getLong(index + 1) + RULES.windowMillis() + RULES.latenessMillis();
      if (!orderClosed || clock.watermark() <= time + RULES.latenessMillis()) {
        partition.outage.lack.addTo(Times.hourOf(time), -1);
      }
      deliver(partition, time, kept.getLong(index + 2));
    }
    partition.outage.heardAt = kept.isEmpty() ? Long.MAX_VALUE : now;
    if (kept.isEmpty()) {
      partition.unheard.add(partition.outage);
    }
    kept.clear();
    partition.outage = null;
  }

  private void place(long time) {
    long id = random.nextLong() >>> 1;
    produce(Input.ORDERS, time, time, id);
    double luck = random.nextDouble();
    if (luck < paidInTime + paidLater) {
      long delay =
          luck < paidInTime
              ? Math.min(RULES.windowMillis(), (long) (random.nextExponential() * meanDelay))
              : random.nextLong(RULES.windowMillis(), LATEST_PAYMENT);
      if (batchMillis > 0) {
        delay = ((time + delay) / batchMillis + 1) * batchMillis + random.nextLong(20_000) - time;
      }
      LongArrayList due = dueAt(time + delay);
      due.add(time + delay);
      due.add(time);
      due.add(id);
    }
  }

  private LongArrayList dueAt(long time) {
    return duePayments[(int) (time / STEP % duePayments.length)];
  }

  private void produce(Input input, long time, long orderTime, long id) {
    List<Partition> all = partitions.get(input);
    int side = input == Input.ORDERS ? 0 : 1;
    if (sent[side]++ % runLength == 0) {
      runPartition[side] = (int) (id >>> 48) % all.size();
    }
    Partition partition = all.get(runPartition[side]);
    recordsInHour++;
    if (partition.outage == null) {
      deliver(partition, time, id);
      return;
    }
    partition.outage.lack.addTo(Times.hourOf(time), 1);
    if (partition.outage.keepsBacklog) {
      partition.backlog.addElements(partition.backlog.size(), new long[] {time, orderTime, id});
    }
  }

  private void deliver(Partition partition, long time, long id) {
    partition.clock.onEvent(RECORD, time, time, now);
    while (!partition.unheard.isEmpty()) {
      partition.unheard.remove(0).heardAt = now;
    }
    OrderIdSample sample = clock.evidence().sample();
    if ((id >>> 32 & 0xFF) % subtasks == 0 && sample.takes((int) id)) {
      if (partition.input == Input.ORDERS) {
        sample.addOrder((int) id, time);
      } else {
        sample.addPayment((int) id, time, true);
      }
    }
  }

  private void report(Input input) {
    List<PartitionClock> clocks = new ArrayList<>();
    for (Partition partition : partitions.get(input)) {
      partition.clock.onEnd(0, now);
      partition.clock.tick(now);
      clocks.add(partition.clock);
    }
    var sender = new ReaderWatermark.Sender(input, 0, 1, 0, 1, clocks.size(), clocks.size());
    clock.accept(ReaderWatermark.of(sender, clocks, new TimeClusters(), now));
  }
}
