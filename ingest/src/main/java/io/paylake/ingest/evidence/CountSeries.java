package io.paylake.ingest.evidence;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Counts by event time, in buckets of one width. The buckets lie in pages, and empty pages take no
 * room.
 */
final class CountSeries {
  private static final int PAGE = 32;

  /** By number, a page's buckets and then their total. */
  private final NavigableMap<Long, long[]> pages = new TreeMap<>();

  private final long width;

  /** Gives a bucket a value, by its start and its count. */
  interface Visitor {
    double valueOf(long start, long count);
  }

  CountSeries(long width) {
    this.width = width;
  }

  void add(long time, long count) {
    long bucket = Math.floorDiv(time, width);
    long[] page = pages.computeIfAbsent(Math.floorDiv(bucket, PAGE), number -> new long[PAGE + 1]);
    page[Math.floorMod(bucket, PAGE)] += count;
    page[PAGE] += count;
  }

  /** Costs no more steps than the span has records. */
  void add(Span span) {
    long length = span.newest() - span.oldest();
    long pieces =
        Math.min(
            span.count(),
            Math.floorDiv(span.newest(), width) - Math.floorDiv(span.oldest(), width) + 1);
    for (long piece = 0; piece < pieces; piece++) {
      long time =
          pieces == 1
              ? span.newest()
              : span.oldest() + (long) ((double) length * piece / (pieces - 1));
      add(time, span.count() * (piece + 1) / pieces - span.count() * piece / pieces);
    }
  }

  /** Returns the count between two times. A bucket at either end counts in proportion. */
  double sum(long from, long to) {
    Visitor share =
        (start, count) ->
            (double) count * (Math.min(to, start + width) - Math.max(from, start)) / width;
    double sum = 0;
    for (Map.Entry<Long, long[]> page : pagesIn(from, to)) {
      long start = page.getKey() * PAGE * width;
      sum +=
          start >= from && start + PAGE * width <= to
              ? (double) page.getValue()[PAGE]
              : sum(page, from, to, share);
    }
    return sum;
  }

  /** Adds up a value of each bucket that reaches into a range. */
  double sum(long from, long to, Visitor visitor) {
    double sum = 0;
    for (Map.Entry<Long, long[]> page : pagesIn(from, to)) {
      sum += sum(page, from, to, visitor);
    }
    return sum;
  }

  private double sum(Map.Entry<Long, long[]> page, long from, long to, Visitor visitor) {
    long[] counts = page.getValue();
    long start = page.getKey() * PAGE * width;
    double sum = 0;
    for (int bucket = 0; bucket < PAGE && start < to; bucket++, start += width) {
      sum +=
          counts[bucket] == 0 || start + width <= from ? 0 : visitor.valueOf(start, counts[bucket]);
    }
    return sum;
  }

  private Set<Map.Entry<Long, long[]>> pagesIn(long from, long to) {
    return from >= to
        ? Set.of()
        : pages.subMap(pageOf(from), true, pageOf(to - 1), true).entrySet();
  }

  private long pageOf(long time) {
    return Math.floorDiv(time, PAGE * width);
  }

  /** Returns the start of the first bucket that lies wholly after a time. */
  long after(long time) {
    return (Math.floorDiv(time, width) + 1) * width;
  }

  void dropBefore(long time) {
    pages.headMap(pageOf(time)).clear();
  }

  void write(ByteWriter out) {
    out.writeAll(
        pages.entrySet(),
        (page, to) -> {
          to.writeSigned(page.getKey());
          LongStream.of(page.getValue()).forEach(to::writeSigned);
        });
  }

  void read(ByteReader in) {
    for (int left = in.readSize(); left > 0; left--) {
      pages.put(
          in.readSigned(), LongStream.range(0, PAGE + 1).map(bucket -> in.readSigned()).toArray());
    }
  }
}
