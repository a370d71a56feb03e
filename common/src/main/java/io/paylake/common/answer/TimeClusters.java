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

/**
 * The event times of some records, in clusters that lie over 27 days apart. A cluster of a few
 * records, far from the bulk, holds <em>stray</em> times, such as a mistyped month or year.
 */
public final class TimeClusters implements Serializable {
  /** The least distance of a stray time: just under the shortest month. */
  public static final long FAR_MILLIS = 27 * Times.DAY;

  /** More records than this are a real jump in time. */
  private static final int MOST_STRAYS = 5;

  private static final int LEAST_BULK = 10;

  private final List<Cluster> clusters = new ArrayList<>();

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
    cluster.extend(time, time, 1);
    return cluster.count <= MOST_STRAYS
        && cluster.sightings.add(
            new Sighting(fact.input(), time, position.partition(), position.offset()));
  }

  /** Takes a time at which the bulk of the records is known to lie. */
  public void addBulk(long time) {
    near(time, time).extend(time, time, LEAST_BULK);
  }

  public TimeClusters addAll(TimeClusters others) {
    others.clusters.forEach(this::merge);
    return this;
  }

  private void merge(Cluster other) {
    Cluster cluster = near(other.first, other.last);
    cluster.sightings.addAll(other.sightings);
    cluster.extend(other.first, other.last, other.count);
  }

  private Cluster near(long from, long to) {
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
    joinGrown();
    return clusters.stream()
        .filter(each -> !isStray(each))
        .mapToLong(each -> each.last)
        .reduce(Times.NONE, Math::max);
  }

  /** Returns the stray records, oldest first. */
  public List<Sighting> strays() {
    joinGrown();
    return clusters.stream()
        .filter(this::isStray)
        .flatMap(each -> each.sightings.stream())
        .toList();
  }

  /** Forgets the stray times that event time has passed. */
  public void dropStraysBefore(long time) {
    clusters.removeAll(
        clusters.stream().filter(each -> each.last < time && isStray(each)).toList());
  }

  /** Clusters grow, and so may come near each other. */
  private void joinGrown() {
    List<Cluster> inOrder = new ArrayList<>(clusters);
    inOrder.sort(Comparator.comparingLong(each -> each.first));
    clusters.clear();
    inOrder.forEach(this::merge);
  }

  /** In a long history, a long pause is less of a surprise. */
  private boolean isStray(Cluster few) {
    if (few.count > MOST_STRAYS) {
      return false;
    }
    List<Cluster> bulk = clusters.stream().filter(each -> each.count >= LEAST_BULK).toList();
    return !bulk.isEmpty()
        && bulk.stream()
            .allMatch(each -> each.distanceTo(few.first, few.last) > (each.last - each.first) / 4);
  }

  public void write(ByteWriter out) {
    out.writeUnsigned(clusters.size());
    for (Cluster cluster : clusters) {
      out.writeSigned(cluster.first);
      out.writeSigned(cluster.last);
      out.writeUnsigned(cluster.count);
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
