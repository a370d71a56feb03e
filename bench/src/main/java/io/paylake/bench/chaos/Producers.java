package io.paylake.bench.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.shop.Destination;
import io.paylake.shop.SampleFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;

/**
 * The shop's producers, one for each partition. They stop for a while and then send their backlog,
 * or send a wrong time.
 */
final class Producers implements Destination {
  private static final String STRAY = "stray-";
  private static final long LONGEST_OUTAGE = 2 * Times.HOUR;

  /**
   * Longer than {@code idle-after} and a start of the job, so that the stream goes on without the
   * partition.
   */
  private static final long LEAST_OUTAGE_WALL_MILLIS = 8_000;

  private final Destination topics;
  private final int partitions;
  private final Random random;
  private final Map<Producer, Outage> outages = new HashMap<>();
  private final Map<Withheld, List<Long>> withheld = new ConcurrentHashMap<>();
  private final List<String> strays = new ArrayList<>();
  private long now;

  private record Producer(Input input, int partition) {}

  private record Outage(long until, long wallUntil, List<Runnable> backlog) {}

  /** The records of one order in one input, of which an outage kept some back. */
  record Withheld(Input input, String orderId) {}

  Producers(Destination topics, int partitions, long start, Random random) {
    this.topics = topics;
    this.partitions = partitions;
    this.now = start;
    this.random = random;
  }

  /** Stops one input, or one of its partitions. */
  synchronized void stopSome() {
    Input input = random.nextBoolean() ? Input.ORDERS : Input.PAYMENTS;
    int only = random.nextInt(2 * partitions);
    long until = now + random.nextLong(10 * Times.MINUTE, LONGEST_OUTAGE);
    for (int partition = 0; partition < partitions; partition++) {
      if (only == partition || only >= partitions) {
        outages.putIfAbsent(
            new Producer(input, partition),
            new Outage(
                until, System.currentTimeMillis() + LEAST_OUTAGE_WALL_MILLIS, new ArrayList<>()));
      }
    }
  }

  /**
   * Sends an order and its payment that are, by turns, months ahead, in the year 2000, and four
   * minutes ahead.
   */
  synchronized void sendStray() {
    int number = strays.size();
    long time =
        switch (number % 3) {
          case 0 -> now + (60 + 10L * number) * Times.DAY;
          case 1 -> Instant.parse("2000-06-01T00:00:00Z").toEpochMilli() + number * Times.DAY;
          default -> now + 4 * Times.MINUTE;
        };
    String id = STRAY + number;
    strays.add(id);
    send(
        Input.ORDERS,
        id,
        now,
        "{\"order_id\":\"%s\",\"order_time\":%d}".formatted(id, time).getBytes(UTF_8));
    send(
        Input.PAYMENTS,
        id,
        now,
        "{\"order_id\":\"%s\",\"pay_time\":%d}".formatted(id, time).getBytes(UTF_8));
  }

  synchronized List<String> strays() {
    return List.copyOf(strays);
  }

  /** Returns when those of an order's records that an outage kept back should have arrived. */
  List<Long> dueTimes(Withheld records) {
    return withheld.getOrDefault(records, List.of());
  }

  /** Ends every outage. */
  synchronized void resumeAll() {
    outages.values().forEach(outage -> outage.backlog.forEach(Runnable::run));
    outages.clear();
    topics.flush();
  }

  @Override
  public synchronized void send(Input input, String orderId, long arrival, byte[] record) {
    now = arrival;
    var producer =
        new Producer(
            input, BuiltInPartitioner.partitionForKey(orderId.getBytes(UTF_8), partitions));
    Outage outage = outages.get(producer);
    if (outage != null && arrival > outage.until && System.currentTimeMillis() > outage.wallUntil) {
      outages.remove(producer).backlog.forEach(Runnable::run);
      outage = null;
    }
    if (outage == null) {
      topics.send(input, orderId, arrival, record);
    } else {
      withheld
          .computeIfAbsent(new Withheld(input, orderId), unused -> new CopyOnWriteArrayList<>())
          .add(arrival);
      outage.backlog.add(() -> topics.send(input, orderId, arrival, record));
    }
  }

  @Override
  public synchronized void flush() {
    topics.flush();
  }

  @Override
  public SampleFormat format() {
    return topics.format();
  }

  @Override
  public void close() {
    topics.close();
  }
}
