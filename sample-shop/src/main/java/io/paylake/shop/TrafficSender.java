package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Input;
import io.paylake.common.Outcome;
import io.paylake.common.text.TextTable;
import io.paylake.shop.SampleFormat.Damage;
import it.unimi.dsi.fastutil.longs.Long2ObjectAVLTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectSortedMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Sends traffic in order of arrival. A record that is still to come takes one long, from which it
 * is made again when its time comes; so memory follows the delays, not the number of orders.
 */
public final class TrafficSender {
  /** The most orders whose index fits an entry. */
  public static final long MOST_ORDERS = 1L << 40;

  // An entry sorts by arrival. From the top: millisecond, sale, record of the sale, damage.
  private static final int MILLIS_SHIFT = 48;
  private static final int SALE_SHIFT = 8;
  private static final int RECORD_SHIFT = 4;
  private static final int NIBBLE = 0xF;

  // The records of a sale. Its attempts are numbered from FIRST_ATTEMPT.
  private static final int PLACED = 0;
  private static final int CANCELLED = 1;
  private static final int FIRST_ATTEMPT = 2;

  private static final Damage[] DAMAGES = Damage.values();

  private final Traffic traffic;
  private final Destination destination;
  private final Long2ObjectSortedMap<LongArrayList> entriesBySecond = new Long2ObjectAVLTreeMap<>();
  private final Sent orders = new Sent();
  private final Sent payments = new Sent();
  private long scheduledSales;

  public TrafficSender(Traffic traffic, Destination destination) {
    this.traffic = traffic;
    this.destination = destination;
  }

  /** Sends everything that is left, and flushes. */
  public void play() {
    playUntil(Long.MAX_VALUE);
  }

  /**
   * Sends what arrives in the whole seconds before a time, and flushes.
   *
   * @return whether anything is left
   */
  public boolean playUntil(long time) {
    while (scheduleFirstSecond() && entriesBySecond.firstLongKey() < Math.floorDiv(time, 1000)) {
      long second = entriesBySecond.firstLongKey();
      LongArrayList entries = entriesBySecond.remove(second);
      entries.unstableSort(null);
      for (int index = 0; index < entries.size(); index++) {
        send(second, entries.getLong(index));
      }
    }
    destination.flush();
    return !entriesBySecond.isEmpty();
  }

  /** Returns what one input was sent. Only {@code rows} is exact before the end. */
  public Sent sent(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }

  public long rowsSent() {
    return orders.rows + payments.rows;
  }

  public TextTable sentTable() {
    var table = new TextTable("input", "sent", "held back", "duplicate", "dirty");
    for (Input input : Input.values()) {
      Sent sent = sent(input);
      table.row(input.label(), sent.rows, sent.delayed, sent.duplicates, sent.dirty);
    }
    return table;
  }

  /** Schedules sales until no later one can add to the first second. */
  private boolean scheduleFirstSecond() {
    while (scheduledSales < traffic.orders()) {
      Sale sale = traffic.sale(scheduledSales);
      long earliest = Math.floorDiv(sale.time() - Traffic.MOST_EARLY, 1000);
      if (!entriesBySecond.isEmpty() && earliest > entriesBySecond.firstLongKey()) {
        break;
      }
      SplittableRandom random = sale.random(1);
      boolean disordered = random.nextDouble() < traffic.disorder();
      schedule(
          PLACED, sale.time() + (disordered ? random.nextLong(Traffic.MOST_DISORDER) : 0), random);
      List<Attempt> attempts = sale.checkout().attempts();
      for (int index = 0; index < attempts.size(); index++) {
        schedule(FIRST_ATTEMPT + index, attempts.get(index).time(), random);
      }
      if (sale.outcome() == Outcome.CANCELLED) {
        schedule(CANCELLED, sale.checkout().cancelledAt(), random);
      }
      scheduledSales++;
    }
    return !entriesBySecond.isEmpty();
  }

  /** Schedules one record of a sale, with any copies. */
  private void schedule(int record, long onTime, SplittableRandom random) {
    Sent sent = record < FIRST_ATTEMPT ? orders : payments;
    add(onTime + lateness(sent, random), record, 0);
    if (random.nextDouble() < traffic.duplicates()) {
      sent.duplicates++;
      add(onTime + random.nextLong(Traffic.MOST_REPEAT_DELAY) + lateness(sent, random), record, 0);
    }
    if (random.nextDouble() < traffic.dirty()) {
      sent.dirty++;
      add(onTime, record, 1 + random.nextInt(DAMAGES.length));
    }
  }

  private long lateness(Sent sent, SplittableRandom random) {
    if (random.nextDouble() >= traffic.late()) {
      return 0;
    }
    sent.delayed++;
    return traffic.leastLateDelay() + random.nextLong(Traffic.LATE_SPREAD);
  }

  private void add(long arrival, long record, long damage) {
    long millis = Math.floorMod(arrival, 1000L);
    entriesBySecond
        .computeIfAbsent(Math.floorDiv(arrival, 1000), second -> new LongArrayList())
        .add(
            millis << MILLIS_SHIFT
                | scheduledSales << SALE_SHIFT
                | record << RECORD_SHIFT
                | damage);
  }

  private void send(long second, long entry) {
    Sale sale = traffic.sale((entry >>> SALE_SHIFT) & (MOST_ORDERS - 1));
    int record = (int) (entry >>> RECORD_SHIFT) & NIBBLE;
    Damage damage = (entry & NIBBLE) == 0 ? null : DAMAGES[(int) (entry & NIBBLE) - 1];
    Input input = record < FIRST_ATTEMPT ? Input.ORDERS : Input.PAYMENTS;
    SampleFormat format = destination.format();
    String text =
        input == Input.ORDERS
            ? format.order(sale, record == CANCELLED, damage)
            : format.payment(sale, sale.checkout().attempts().get(record - FIRST_ATTEMPT), damage);
    long arrival = second * 1000 + (entry >>> MILLIS_SHIFT);
    destination.send(input, sale.orderId(), arrival, text.getBytes(UTF_8));
    sent(input).rows++;
  }

  /** One input's rows, and how many of them were made difficult. */
  public static final class Sent {
    private long rows;
    private long delayed;
    private long duplicates;
    private long dirty;

    public long rows() {
      return rows;
    }

    /** Returns the rows held back. The stream need not find every one of them late. */
    public long delayed() {
      return delayed;
    }

    public long duplicates() {
      return duplicates;
    }

    public long dirty() {
      return dirty;
    }
  }
}
