package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.answer.Precedence;
import io.paylake.common.answer.Rules;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Payments whose other versions are looked up in their tables, packed and indexed by their order
 * id. Several threads may add them.
 */
final class SoughtPayments {
  static final Selection IDS = VersionColumns.and(Selection.ALL, "order_id", "payment_id");

  private static final int BUCKETS = 64;

  /** With its share of the index, and the room that a growing buffer keeps. */
  private static final int BYTES_PER_PAYMENT = 100;

  private final Rules rules;
  private final Precedence precedence;
  private final long readyUntil;
  private final List<Bucket> buckets = Stream.generate(Bucket::new).limit(BUCKETS).toList();
  private final PaymentSearch search = new PaymentSearch();
  private final LongAdder count = new LongAdder();

  /** An entry begins with a byte that is set once the payment has lost to a stored row. */
  private static final class Bucket {
    final ByteWriter entries = new ByteWriter();
    final Int2IntOpenHashMap newestByHash = new Int2IntOpenHashMap();
  }

  /**
   * One sought payment.
   *
   * @param previous where the entry before it with that hash lies, counted from 1
   * @param row null unless it is a deferred update
   */
  private record Entry(int previous, Fact payment, @Nullable PendingRow row) {
    void write(ByteWriter out) {
      out.writeBoolean(false);
      out.writeUnsigned(previous);
      FactCodec.INSTANCE.write(payment, out);
      out.writeBoolean(row != null);
      if (row != null) {
        row.write(out);
      }
    }

    static Entry read(ByteReader in) {
      in.readBoolean();
      return new Entry(
          in.readSize(),
          FactCodec.INSTANCE.read(in),
          in.readBoolean() ? PendingRow.read(in) : null);
    }
  }

  SoughtPayments(Rules rules, long readyUntil) {
    this.rules = rules;
    this.precedence = new Precedence(rules);
    this.readyUntil = readyUntil;
  }

  /** Returns about how much memory the payments take. */
  long bytes() {
    return count.sum() * BYTES_PER_PAYMENT;
  }

  /** Adds a pending payment that has an id, with its row if it is a deferred update. */
  void addPending(Payment payment, @Nullable PendingRow row) {
    add(payment, row, PaymentSearch.earliestVersion(payment, rules));
  }

  /**
   * Adds a stored payment, unless the job is sure to meet its other versions.
   *
   * @param everywhere whether it is sought in the whole table, whenever its row was created
   */
  void addStored(Payment payment, boolean everywhere) {
    boolean versioned = payment.restated() || payment.version().createdAt() != Times.NONE;
    if (versioned && payment.paymentId() != null) {
      long since = everywhere ? Times.NONE : PaymentSearch.earliestVersion(payment, rules);
      if (since == Times.NONE || areApart(since, payment.time())) {
        add(payment, null, since);
      }
    }
  }

  private void add(Payment payment, @Nullable PendingRow row, long since) {
    Bucket bucket = bucketOf(payment);
    synchronized (bucket) {
      int previous =
          bucket.newestByHash.put(payment.orderId().hashCode(), bucket.entries.size() + 1);
      new Entry(previous, payment, row).write(bucket.entries);
    }
    search.add(payment, since);
    count.increment();
  }

  /**
   * Marks the deferred updates that lose to a stored payment, and adds the hours of the other
   * versions that lie far apart.
   */
  void lookUpIn(TypedTable<PaymentRow> payments, TimeRanges distantVersions) {
    Workers.forEach(
        payments.files(search.filter()),
        file -> payments.read(file, IDS, row -> compare(row.payment(), distantVersions)));
  }

  private void compare(Payment stored, TimeRanges distantVersions) {
    Bucket bucket = bucketOf(stored);
    for (int address = bucket.newestByHash.get(stored.orderId().hashCode()); address != 0; ) {
      var in = new ByteReader(bucket.entries.buffer(), bucket.entries.size());
      in.seek(address - 1);
      Entry entry = Entry.read(in);
      Fact sought = entry.payment();
      if (sought.failed() == stored.failed()
          && sought.orderId().equals(stored.orderId())
          && Objects.equals(sought.secondaryId(), stored.secondaryId())) {
        boolean storedWins = precedence.compareVersions(stored, sought) < 0;
        if (storedWins && entry.row() != null && precedence.isRepeat(sought, stored)) {
          bucket.entries.buffer()[address - 1] = 1;
        } else if (areApart(sought.time(), stored.time())
            && (storedWins
                ? precedence.isRepeat(sought, stored)
                : precedence.isRepeat(stored, sought))) {
          synchronized (distantVersions) {
            distantVersions.addHourOf(sought.time()).addHourOf(stored.time());
          }
        }
      }
      address = entry.previous();
    }
  }

  /** Gives the row and the time of each deferred update that has not lost. */
  void forEachSurvivor(ObjLongConsumer<PendingRow> action) {
    for (Bucket bucket : buckets) {
      for (var in = new ByteReader(bucket.entries.buffer(), bucket.entries.size());
          in.hasMore(); ) {
        boolean lost = in.buffer()[in.position()] != 0;
        Entry entry = Entry.read(in);
        PendingRow row = entry.row();
        if (!lost && row != null) {
          action.accept(row, entry.payment().time());
        }
      }
    }
  }

  /**
   * Returns whether the job, which reads a horizon around ready time, would miss one of two times.
   */
  private boolean areApart(long one, long other) {
    return Math.abs(one - other) > rules.horizonMillis()
        || (one < readyUntil) != (other < readyUntil);
  }

  private Bucket bucketOf(Payment payment) {
    return buckets.get(Math.floorMod(payment.orderId().hashCode(), BUCKETS));
  }
}
