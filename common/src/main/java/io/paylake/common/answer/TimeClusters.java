package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The event times of some records, in clusters that lie over three days apart. A cluster of a few
 * records, far from the bulk, holds <em>stray</em> times, such as a mistyped month or year.
 */
public final class TimeClusters implements Serializable {
  /** The least distance of a stray time. */
  public static final long FAR_MILLIS = 3 * Times.DAY;

  /** Payments may follow their orders by weeks, so theirs is just under the shortest month. */
  private static final long FAR_FOR_PAYMENTS_MILLIS = 27 * Times.DAY;

  /**
   * More records than this are a real jump in time, unless their source went back to the old time
   * after them.
   */
  public static final int MOST_AT_AN_END = 5;

  private static final int MOST_STRAYS = 100;

  /** The bulk has this many times the records that are far from it. */
  private static final int LEAST_BULK = 10;

  private final List<Cluster> clusters = new ArrayList<>();
  private transient @Nullable Cluster previous;
  private transient @Nullable String previousPartition;

  /** The records since the source leapt into {@link #previous} from an earlier cluster. */
  private transient int sinceLeap;

  /** A record's time, and where it was read. */
  public record Sighting(Input input, long time, String partition, long offset)
      implements Serializable {
    public SourcePosition position() {
      return new SourcePosition(partition, offset, Times.NONE);
    }

    public boolean isOf(Fact fact) {
      return fact.input() == input && fact.time() == time;
    }

    public String describe() {
      return "The record at %s:%d is dated %s, far from the others."
          .formatted(partition, offset, Times.format(time));
    }
  }

  private static final class Cluster implements Serializable {
    final List<Sighting> sightings = new ArrayList<>();
    long first;
    long last;
    long count;

    /** The records after which their source went back to an earlier cluster. */
    long refuted;

    /** How many of its records, and of the refuted ones, {@link #takeNew} has given. */
    long takenCount;

    long takenRefuted;

    Cluster(long first, long last, long count) {
      this.first = first;
      this.last = last;
      this.count = count;
    }

    long distanceTo(long from, long to) {
      return Math.max(from - last, first - to);
    }

    void extend(long from, long to, long records) {
      first = Math.min(first, from);
      last = Math.max(last, to);
      count += records;
      if (count > MOST_STRAYS) {
        sightings.clear();
      }
    }
  }

  /** Takes a record, and returns whether it may still turn out to be stray. */
  public boolean add(Fact fact, SourcePosition position) {
    long time = fact.time();
    Cluster cluster = near(time, time);
    if (cluster != previous || sinceLeap > 0) {
      follow(cluster, position.partition());
    }
    previousPartition = position.partition();
    cluster.extend(time, time, 1);
    return cluster.count <= MOST_STRAYS
        && cluster.sightings.add(
            new Sighting(fact.input(), time, position.partition(), position.offset()));
  }

  private void follow(Cluster cluster, String partition) {
    Cluster before = previous;
    previous = cluster;
    if (before == null
        || !partition.equals(previousPartition)
        || (cluster == before && cluster.count > MOST_STRAYS)) {
      sinceLeap = 0;
    } else if (cluster.first < before.first) {
      before.refuted += sinceLeap;
      sinceLeap = 0;
    } else {
      sinceLeap = cluster == before ? sinceLeap + 1 : 1;
    }
  }

  /** Returns what has been added since the last call. */
  public TimeClusters takeNew() {
    var news = new TimeClusters();
    for (Cluster cluster : clusters) {
      if (cluster.count > cluster.takenCount || cluster.refuted > cluster.takenRefuted) {
        var added = new Cluster(cluster.first, cluster.last, cluster.count - cluster.takenCount);
        added.refuted = cluster.refuted - cluster.takenRefuted;
        added.sightings.addAll(cluster.sightings);
        news.clusters.add(added);
        cluster.sightings.clear();
        cluster.takenCount = cluster.count;
        cluster.takenRefuted = cluster.refuted;
      }
    }
    return news;
  }

  /** Takes a time at which the bulk of the records is known to lie. */
  public void addBulk(long time) {
    near(time, time).extend(time, time, (long) LEAST_BULK * MOST_AT_AN_END);
  }

  public TimeClusters addAll(TimeClusters others) {
    others.clusters.forEach(this::merge);
    return this;
  }

  private void merge(Cluster other) {
    Cluster cluster = near(other.first, other.last);
    cluster.sightings.addAll(other.sightings);
    cluster.refuted += other.refuted;
    cluster.extend(other.first, other.last, other.count);
  }

  private Cluster near(long from, long to) {
    if (previous != null && previous.distanceTo(from, to) <= FAR_MILLIS) {
      return previous;
    }
    for (int index = 0; index < clusters.size(); index++) {
      if (clusters.get(index).distanceTo(from, to) <= FAR_MILLIS) {
        return clusters.get(index);
      }
    }
    clusters.add(new Cluster(from, to, 0));
    return clusters.get(clusters.size() - 1);
  }

  /** Returns the greatest time that is not stray, or {@link Times#NONE}. */
  public long newest() {
    List<Cluster> stray = strayClusters();
    return clusters.stream()
        .filter(each -> !stray.contains(each))
        .mapToLong(each -> each.last)
        .reduce(Times.NONE, Math::max);
  }

  /** Returns the stray records, oldest first. */
  public List<Sighting> strays() {
    return strayClusters().stream().flatMap(each -> each.sightings.stream()).toList();
  }

  /** Forgets the stray times that event time has passed. */
  public void dropStraysBefore(long time) {
    List<Cluster> passed = strayClusters().stream().filter(each -> each.last < time).toList();
    clusters.removeAll(passed);
  }

  /** Clusters grow, and so may come near each other. */
  private void joinGrown() {
    List<Cluster> inOrder = new ArrayList<>(clusters);
    inOrder.sort(Comparator.comparingLong(each -> each.first));
    clusters.clear();
    previous = null;
    inOrder.forEach(this::merge);
  }

  /** In a shop with many such clusters, they are its usual trade. */
  private List<Cluster> strayClusters() {
    joinGrown();
    Map<Boolean, List<Cluster>> byIsFew =
        clusters.stream()
            .collect(
                Collectors.partitioningBy(
                    each ->
                        each.count <= MOST_STRAYS && each.count - each.refuted <= MOST_AT_AN_END));
    List<Cluster> few = byIsFew.getOrDefault(true, List.of());
    List<Cluster> bulk = byIsFew.getOrDefault(false, List.of());
    return LEAST_BULK * recordsIn(few) > recordsIn(bulk)
        ? List.of()
        : few.stream().filter(each -> bulk.stream().allMatch(other -> isFar(each, other))).toList();
  }

  private static long recordsIn(List<Cluster> some) {
    return some.stream().mapToLong(each -> each.count).sum();
  }

  /** In a long history, a long pause is less of a surprise. */
  private static boolean isFar(Cluster few, Cluster bulk) {
    boolean hasOrder = few.sightings.stream().anyMatch(each -> each.input == Input.ORDERS);
    return bulk.distanceTo(few.first, few.last)
        > Math.max(hasOrder ? FAR_MILLIS : FAR_FOR_PAYMENTS_MILLIS, (bulk.last - bulk.first) / 4);
  }

  public void write(ByteWriter out) {
    out.writeUnsigned(clusters.size());
    for (Cluster cluster : clusters) {
      out.writeSigned(cluster.first);
      out.writeSigned(cluster.last);
      out.writeUnsigned(cluster.count);
      out.writeUnsigned(cluster.refuted);
      out.writeAll(
          cluster.sightings,
          (sighting, to) -> {
            to.writeEnum(sighting.input);
            to.writeSigned(sighting.time);
            to.writeText(sighting.partition);
            to.writeSigned(sighting.offset);
          });
    }
  }

  public static TimeClusters read(ByteReader in) {
    var times = new TimeClusters();
    for (int left = in.readSize(); left > 0; left--) {
      var cluster = new Cluster(in.readSigned(), in.readSigned(), in.readUnsigned());
      cluster.refuted = in.readUnsigned();
      cluster.sightings.addAll(
          in.readAll(
              from ->
                  new Sighting(
                      from.readEnum(Input.values()),
                      from.readSigned(),
                      from.readText(),
                      from.readSigned())));
      times.clusters.add(cluster);
    }
    return times;
  }
}
