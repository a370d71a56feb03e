package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.table.Selection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Sends an {@link IdentityFingerprint} of every record in its hours to the task that matches that
 * hash. It reads ids and times alone.
 */
final class FingerprintRecords extends BatchStage<FingerprintRecords.Block>
    implements OneInputStreamOperator<RecordBatch, FingerprintRecords.Block> {
  private static final int FINGERPRINTS_IN_BLOCK = 2_500;

  private final RoutedRecords routed = new RoutedRecords();

  /** Fingerprints for one task. One alone would cost far more to shuffle than to match. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Block(int task, byte[] fingerprints) {
    static final CodecType<Block> TYPE =
        new CodecType<>(Block.class, Codec.of(Block::write, Block::read));

    private void write(ByteWriter out) {
      out.writeUnsigned(task);
      out.writeBytes(fingerprints);
    }

    private static Block read(ByteReader in) {
      return new Block(in.readSize(), in.readBytes());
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
    var blocks = new ByteBuffer[plan.matchTasks()];
    Arrays.setAll(
        blocks, to -> ByteBuffer.allocate(FINGERPRINTS_IN_BLOCK * IdentityFingerprint.BYTES));
    forEachIdentity(
        plan,
        plan.assignment().hours(task()),
        routed,
        (source, fact) -> {
          long hash = IdentityFingerprint.hash(fact);
          int to = (int) (((hash >>> Integer.SIZE) * blocks.length) >>> Integer.SIZE);
          blocks[to].putLong(hash).putInt(IdentityFingerprint.stamp(fact, source.isPending()));
          if (!blocks[to].hasRemaining()) {
            send(to, blocks[to]);
          }
        });
    for (int to = 0; to < blocks.length; to++) {
      send(to, blocks[to]);
    }
  }

  private void send(int to, ByteBuffer block) {
    emit(new Block(to, Arrays.copyOf(block.array(), block.position())));
    block.clear();
  }

  /**
   * Gives each stored or routed record that a later one could repeat. Stored ones have only ids.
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
      plan.payments()
          .read(
              times.only("order_id", "payment_id"),
              row -> repeatable.accept(RecordSource.STORED, row.payment()));
      routed.forEach(range, repeatable);
    }
  }
}
