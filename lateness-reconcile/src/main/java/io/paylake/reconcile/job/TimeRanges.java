package io.paylake.reconcile.job;

import io.paylake.common.Times;
import io.paylake.warehouse.HourSpan;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** A set of whole hours, kept as ranges that neither overlap nor touch. */
final class TimeRanges implements Serializable {
  /** Later than any record. */
  static final long END_OF_TIME = HourSpan.END_OF_TIME;

  private final NavigableMap<Long, Long> endByStart = new TreeMap<>();

  /** The times from {@code start} up to, but not including, {@code end}. */
  record Range(long start, long end) implements Serializable {
    boolean contains(long time) {
      return time >= start && time < end;
    }

    /** Returns the starts of the hours that the range reaches into. */
    LongStream hours() {
      return LongStream.iterate(Times.hourOf(start), hour -> hour < end, hour -> hour + Times.HOUR);
    }
  }

  /** Adds every hour that the times from {@code from} up to {@code to} reach into. */
  TimeRanges add(long from, long to) {
    if (from >= to) {
      return this;
    }
    long start = Times.hourOf(from);
    long end = Times.hourOf(to - 1) + Times.HOUR;
    for (var other = endByStart.floorEntry(end);
        other != null && other.getValue() >= start;
        other = endByStart.floorEntry(end)) {
      start = Math.min(start, other.getKey());
      end = Math.max(end, other.getValue());
      endByStart.remove(other.getKey());
    }
    endByStart.put(start, end);
    return this;
  }

  TimeRanges addHourOf(long time) {
    return add(time, time + 1);
  }

  TimeRanges addAll(TimeRanges other) {
    other.endByStart.forEach(this::add);
    return this;
  }

  /** Returns the hours of this set that another lacks. */
  TimeRanges without(TimeRanges other) {
    var rest = new TimeRanges();
    endByStart.forEach(
        (start, end) -> {
          long from = start;
          Long first = Objects.requireNonNullElse(other.endByStart.floorKey(start), start);
          for (Map.Entry<Long, Long> hole : other.endByStart.subMap(first, end).entrySet()) {
            rest.add(from, hole.getKey());
            from = Math.max(from, hole.getValue());
          }
          rest.add(from, end);
        });
    return rest;
  }

  /** Returns the hours that both sets have. */
  TimeRanges within(TimeRanges other) {
    return without(without(other));
  }

  boolean contains(long time) {
    return overlaps(time, time + 1);
  }

  boolean overlaps(long from, long to) {
    Map.Entry<Long, Long> range = endByStart.lowerEntry(to);
    return range != null && range.getValue() > from;
  }

  boolean isEmpty() {
    return endByStart.isEmpty();
  }

  /** Returns the range from the first hour to the last, of a set that is not empty. */
  Range span() {
    return new Range(endByStart.firstKey(), endByStart.lastEntry().getValue());
  }

  List<Range> ranges() {
    return endByStart.entrySet().stream()
        .map(range -> new Range(range.getKey(), range.getValue()))
        .toList();
  }

  LongStream hours() {
    return ranges().stream().flatMapToLong(Range::hours);
  }
}
