package io.paylake.reconcile.job;

import io.paylake.common.Dimensions;
import io.paylake.common.LateRecord;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.Precedence;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Projection;
import io.paylake.warehouse.table.Selection;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Deferred updates of orders, packed by their order's time, to be looked up in {@code orders}.
 *
 * <p>Stored orders come sorted by time. So a bucket is indexed only when a scan reaches it, and
 * then stays in the processor's cache.
 */
final class SoughtOrders {
  private static final long BUCKET_MILLIS = 10 * Times.MINUTE;
  private static final int PAGE_BYTES = 4_000;
  private static final int SMALL_ENTRY_BYTES = 16;

  private final Precedence precedence;

  /** An entry begins with a byte that is set once the update has lost to a stored row. */
  private final Map<Long, List<byte[]>> pagesByBucket = new HashMap<>();

  private final AtomicLong bytes = new AtomicLong();
  private final LongAccumulator earliestChange = new LongAccumulator(Math::min, Long.MAX_VALUE);

  private record Entry(String orderId, long time, long changedAt, PendingRow row) {
    void write(long bucket, ByteWriter out) {
      out.writeBoolean(false);
      out.writeText(orderId);
      out.writeUnsigned(time - bucket);
      out.writeSigned(changedAt - time);
      row.write(out);
    }

    static Entry read(long bucket, ByteReader in) {
      in.readBoolean();
      String orderId = in.readText();
      long time = bucket + in.readUnsigned();
      return new Entry(orderId, time, time + in.readSigned(), PendingRow.read(in));
    }

    Order toOrder() {
      var version = Version.at(Version.Kind.UPDATE, changedAt);
      return new Order(orderId, null, Money.ABSENT, null, Dimensions.NONE, time, version);
    }
  }

  SoughtOrders(Precedence precedence) {
    this.precedence = precedence;
  }

  /**
   * Returns whether a record is an update, which past the deadline ranks below all other versions.
   */
  static boolean takes(Order order) {
    return order.version().kind() == Version.Kind.UPDATE
        || order.version().kind() == Version.Kind.TRANSITION;
  }

  /** Returns about how much memory the updates take. */
  long bytes() {
    return bytes.get();
  }

  /** Drops the updates that lose to a stored order. Every writer must have been closed. */
  void lookUpIn(TypedTable<Verdict> orders) {
    var hours = new TimeRanges();
    pagesByBucket.keySet().forEach(hours::addHourOf);
    if (hours.isEmpty()) {
      return;
    }
    // A version from before every update beats them all, so most files need only their ids.
    Set<String> changedSince =
        StoredFile.within(
                orders,
                hours,
                TypedTable.between("version_time", earliestChange.get(), Long.MAX_VALUE))
            .stream()
            .map(StoredFile::location)
            .collect(Collectors.toSet());
    Selection times = Selection.between(hours.span().start(), hours.span().end());
    Selection ids = times.only("order_id");
    Selection versions = times.only("order_id", "version_kind", "version_time");
    Workers.forEach(
        StoredFile.within(orders, hours, Expressions.alwaysTrue()).stream()
            .collect(Collectors.groupingBy(file -> Times.hourOf(file.times().start())))
            .values(),
        files -> {
          var scan = new Scan();
          for (StoredFile file : files) {
            Selection columns = changedSince.contains(file.location()) ? versions : ids;
            orders.read(
                file.location(),
                file.bytes(),
                Projection.orderKeys(scan::mayMatch),
                columns,
                scan::compare);
          }
        });
    dropLosers();
  }

  /**
   * Drops the updates that lose to a pending order, which is sure to be stored or to lose to a
   * better one.
   */
  void lookUpIn(PinnedTable<LateRow> late, List<StoredFile> files) {
    Map<Long, Index> indexes = new ConcurrentHashMap<>();
    Workers.forEach(
        files,
        file ->
            late.table()
                .read(
                    file.location(),
                    file.bytes(),
                    Projection.LATE_ORDER_KEY,
                    Selection.ALL,
                    row -> {
                      if (row.appliedBy() == null
                          && row.late().origin() != LateRecord.Origin.UPDATE
                          && row.late().fact() instanceof Order order
                          && pagesByBucket.containsKey(bucketOf(order.time()))) {
                        indexes.computeIfAbsent(bucketOf(order.time()), Index::new).compare(order);
                      }
                    }));
    dropLosers();
  }

  private void dropLosers() {
    bytes.set(0);
    Workers.forEach(
        List.copyOf(pagesByBucket.entrySet()),
        bucket -> {
          var survivors = new ByteWriter();
          for (byte[] page : bucket.getValue()) {
            for (var in = new ByteReader(page); in.hasMore(); ) {
              boolean lost = page[in.position()] != 0;
              Entry entry = Entry.read(bucket.getKey(), in);
              if (!lost) {
                entry.write(bucket.getKey(), survivors);
              }
            }
          }
          bytes.addAndGet(survivors.size());
          bucket.setValue(survivors.size() == 0 ? List.of() : List.of(survivors.toByteArray()));
        });
    pagesByBucket.values().removeIf(List::isEmpty);
  }

  /** Gives the row and the time of each update that is left. */
  void forEach(ObjLongConsumer<PendingRow> action) {
    pagesByBucket.forEach(
        (bucket, pages) -> {
          for (byte[] page : pages) {
            for (var in = new ByteReader(page); in.hasMore(); ) {
              Entry entry = Entry.read(bucket, in);
              action.accept(entry.row(), entry.time());
            }
          }
        });
  }

  private static long bucketOf(long time) {
    return time - time % BUCKET_MILLIS;
  }

  /** Adds one thread's updates. */
  final class Writer implements AutoCloseable {
    private final Long2ObjectOpenHashMap<ByteWriter> open = new Long2ObjectOpenHashMap<>();

    private long earliest = Long.MAX_VALUE;

    void add(Order update, PendingRow row) {
      long bucket = bucketOf(update.time());
      ByteWriter page = open.computeIfAbsent(bucket, (long unused) -> new ByteWriter());
      new Entry(update.orderId(), update.time(), update.version().changedAt(), row)
          .write(bucket, page);
      earliest = Math.min(earliest, update.version().changedAt());
      if (page.size() >= PAGE_BYTES) {
        finish(bucket, page);
      }
    }

    private void finish(long bucket, ByteWriter page) {
      byte[] full = page.toByteArray();
      synchronized (pagesByBucket) {
        pagesByBucket.computeIfAbsent(bucket, unused -> new ArrayList<>()).add(full);
      }
      bytes.addAndGet(full.length);
      page.clear();
    }

    @Override
    public void close() {
      open.forEach(this::finish);
      earliestChange.accumulate(earliest);
    }
  }

  /** Takes stored orders, and keeps the indexes that they have needed. */
  private final class Scan {
    private final Map<Long, Index> indexes = new HashMap<>();
    private @Nullable Index last;

    boolean mayMatch(long time) {
      return indexOf(time).mayMatch(time);
    }

    void compare(Order stored) {
      indexOf(stored.time()).compare(stored);
    }

    private Index indexOf(long time) {
      if (last == null || time < last.bucket || time >= last.bucket + BUCKET_MILLIS) {
        last = indexes.computeIfAbsent(bucketOf(time), Index::new);
      }
      return last;
    }
  }

  /** One bucket's entries, by the hash of their order id. They are numbered from 1. */
  private final class Index {
    private final long bucket;
    private final List<byte[]> pages;
    private final Int2IntOpenHashMap newestByHash;
    private final IntArrayList offsetsMillis = new IntArrayList();
    private final IntArrayList previous = IntArrayList.of(0);

    /** An entry's page in the upper half, and its place there in the lower. */
    private final LongArrayList addresses = LongArrayList.of(0);

    /** Made only for a scan of stored orders, since it is large even for one entry. */
    private @Nullable BitSet times;

    Index(long bucket) {
      this.bucket = bucket;
      this.pages = pagesByBucket.getOrDefault(bucket, List.of());
      this.newestByHash =
          new Int2IntOpenHashMap(
              pages.stream().mapToInt(page -> page.length / SMALL_ENTRY_BYTES).sum());
      for (int page = 0; page < pages.size(); page++) {
        for (var in = new ByteReader(pages.get(page)); in.hasMore(); ) {
          addresses.add((long) page << Integer.SIZE | in.position());
          Entry entry = Entry.read(bucket, in);
          previous.add(newestByHash.put(entry.orderId().hashCode(), previous.size()));
          offsetsMillis.add((int) (entry.time() - bucket));
        }
      }
    }

    /**
     * An update has its order's time, unless one of them has lost the fraction. The job finds any
     * other.
     */
    boolean mayMatch(long time) {
      if (times == null) {
        times = new BitSet();
        for (int at = 0; at < offsetsMillis.size(); at++) {
          int millis = offsetsMillis.getInt(at);
          int fraction = (int) (millis % Times.SECOND);
          times.set(millis - fraction);
          times.set(millis, fraction == 0 ? millis + (int) Times.SECOND : millis + 1);
        }
      }
      return times.get((int) (time - bucket));
    }

    void compare(Order stored) {
      for (int at = newestByHash.get(stored.orderId().hashCode());
          at != 0;
          at = previous.getInt(at)) {
        byte[] page = pages.get((int) (addresses.getLong(at) >> Integer.SIZE));
        int start = (int) addresses.getLong(at);
        var in = new ByteReader(page);
        in.seek(start);
        Order update = Entry.read(bucket, in).toOrder();
        // A place in the log was not read, so a tie of times is left to the job.
        if (update.orderId().equals(stored.orderId())
            && Precedence.inSameSecond(update, stored)
            && stored.version().changedAt() != update.version().changedAt()
            && precedence.compareVersions(stored, update) < 0) {
          page[start] = 1;
        }
      }
    }
  }
}
