package io.paylake.join.metrics;

import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.join.commit.TableRows;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Objects;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Tallies closed orders, and passes everything on before each watermark and each checkpoint. */
final class TallyOrders extends AbstractStreamOperator<PartialTally>
    implements OneInputStreamOperator<TableRows, PartialTally> {

  /** Savepoints depend on this, and on {@link String#hashCode}. */
  private static final int USER_BUCKETS = 16;

  private final Rules rules;

  /** By minute plus user bucket, which is unique as minutes lie far apart. */
  private transient Long2ObjectOpenHashMap<Tally> tallies;

  TallyOrders(Rules rules) {
    this.rules = rules;
  }

  @Override
  public void open() {
    tallies = new Long2ObjectOpenHashMap<>();
  }

  @Override
  public void processElement(StreamRecord<TableRows> element) {
    for (Verdict verdict : element.getValue().orders()) {
      int userBucket = Math.floorMod(Objects.hashCode(verdict.order().userId()), USER_BUCKETS);
      long key = Times.minuteOf(verdict.order().time()) + userBucket;
      tallies.computeIfAbsent(key, unused -> new Tally(rules)).add(verdict);
    }
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    passOn();
    super.processWatermark(watermark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    passOn();
  }

  private void passOn() {
    for (var entry : tallies.long2ObjectEntrySet()) {
      long minute = Times.minuteOf(entry.getLongKey());
      int userBucket = (int) (entry.getLongKey() - minute);
      output.collect(
          new StreamRecord<>(new PartialTally(minute, userBucket, entry.getValue().toBytes())));
    }
    tallies.clear();
  }
}
