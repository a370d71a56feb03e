package io.paylake.reconcile.job;

import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.reconcile.job.TimeRanges.Range;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Finds the records behind matched fingerprints, and sends them to the tasks that judge their other
 * copies. A hash only decides what is fetched: whether a record is a repeat follows from its id.
 */
final class FetchPredecessors extends BatchStage<RecordBatch>
    implements TwoInputStreamOperator<RecordBatch, FetchPredecessors.Request, RecordBatch> {
  private final TimeRanges requestedHours = new TimeRanges();
  private final Long2ObjectOpenHashMap<LongSet> forHoursByHash = new Long2ObjectOpenHashMap<>();
  private final RoutedRecords routed = new RoutedRecords();

  /** Asks the task that holds a time for its records with a hash, on behalf of another hour. */
  record Request(int task, long hash, long time, long forHour) {
    static final CodecType<Request> TYPE =
        new CodecType<>(Request.class, Codec.of(Request::write, Request::read));

    private void write(ByteWriter out) {
      out.writeUnsigned(task);
      out.writeUnsigned(hash);
      out.writeSigned(time);
      out.writeSigned(forHour);
    }

    private static Request read(ByteReader in) {
      return new Request(in.readSize(), in.readUnsigned(), in.readSigned(), in.readSigned());
    }
  }

  FetchPredecessors(Plan plan) {
    super(plan);
  }

  @Override
  public void processElement1(StreamRecord<RecordBatch> element) {
    routed.add(element.getValue());
  }

  @Override
  public void processElement2(StreamRecord<Request> element) {
    Request request = element.getValue();
    requestedHours.addHourOf(request.time());
    forHoursByHash
        .computeIfAbsent(request.hash(), unused -> new LongOpenHashSet(2))
        .add(request.forHour());
  }

  @Override
  public void finish() {
    var batches = new RecordBatch.Builder(this::emit);
    FingerprintRecords.forEachIdentity(
        plan,
        requestedHours,
        routed,
        (source, fact) -> {
          for (long hour :
              forHoursByHash.getOrDefault(IdentityFingerprint.of(fact), LongSet.of())) {
            Range read = plan.margins().readFor(fact.input(), new Range(hour, hour + Times.HOUR));
            if (!read.contains(fact.time())) {
              batches.add(plan.assignment().taskOf(hour), hour, RecordSource.PREDECESSOR, fact);
            }
          }
        });
    batches.flush();
  }
}
