package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Sends an {@link IdentityFingerprint} of every record in its hours to the task that matches that
 * hash. It reads ids and times alone.
 */
final class FingerprintRecords extends BatchStage<FingerprintRecords.Batch>
    implements OneInputStreamOperator<RecordBatch, FingerprintRecords.Batch> {
  private static final int FINGERPRINTS_IN_BATCH = 2_500;

  private final RoutedRecords routed = new RoutedRecords();

  /** Fingerprints for one task. One alone would cost far more to shuffle than to match. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Batch(int task, byte[] fingerprints) {
    static final CodecType<Batch> TYPE =
        new CodecType<>(Batch.class, Codec.of(Batch::write, Batch::read));

    private void write(ByteWriter out) {
      out.writeUnsigned(task);
      out.writeBytes(fingerprints);
    }

    private static Batch read(ByteReader in) {
      return new Batch(in.readSize(), in.readBytes());
    }
  }

  FingerprintRecords(Plan plan) {
    super(plan);
  }

  @Override
  public void processElement(StreamRecord<RecordBatch> element) {
    routed.add(element.getValue());
  }

  @Override
  public void finish() {
    var batches = new ByteBuffer[plan.matchTasks()];
    Arrays.setAll(
        batches, to -> ByteBuffer.allocate(FINGERPRINTS_IN_BATCH * IdentityFingerprint.BYTES));
    forEachIdentity(
        plan,
        plan.assignment().hours(task()),
        routed,
        (source, fact) -> {
          long hash = IdentityFingerprint.of(fact);
          int to = (int) (((hash >>> Integer.SIZE) * batches.length) >>> Integer.SIZE);
          batches[to].putLong(hash).putInt(IdentityFingerprint.stamp(fact, source.isPending()));
          if (!batches[to].hasRemaining()) {
            send(to, batches[to]);
          }
        });
    for (int to = 0; to < batches.length; to++) {
      send(to, batches[to]);
    }
  }

  private void send(int to, ByteBuffer batch) {
    byte[] filled = new byte[batch.position()];
    batch.get(0, filled).clear();
    emit(new Batch(to, filled));
  }

  /**
   * Gives each stored or routed record that a later one could repeat. Stored ones lack their
   * values.
   */
  static void forEachIdentity(
      Plan plan, TimeRanges hours, RoutedRecords routed, BiConsumer<RecordSource, Fact> action) {
    BiConsumer<RecordSource, Fact> repeatable =
        (source, fact) -> {
          if (IdentityFingerprint.canRepeatLater(fact)) {
            action.accept(source, fact);
          }
        };
    for (Range range : hours.ranges()) {
      var times = Selection.between(range.start(), range.end());
      plan.orders()
          .read(times.only("order_id"), row -> repeatable.accept(RecordSource.STORED, row.order()));
      plan.readAttempts(
          VersionColumns.and(times, "order_id", "payment_id"),
          row -> repeatable.accept(RecordSource.STORED, row.payment()));
      routed.forEach(range, repeatable);
    }
  }
}
