package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.FactCodec;
import io.paylake.ingest.flink.CodecType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Packed records on their way to one task, which keeps them under one hour. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record RecordBatch(int task, long hour, int count, byte[] records) {
  static final CodecType<RecordBatch> TYPE =
      new CodecType<>(RecordBatch.class, Codec.of(RecordBatch::write, RecordBatch::read));

  private void write(ByteWriter out) {
    out.writeUnsigned(task);
    out.writeSigned(hour);
    out.writeUnsigned(count);
    out.writeBytes(records);
  }

  private static RecordBatch read(ByteReader in) {
    return new RecordBatch(in.readSize(), in.readSigned(), in.readSize(), in.readBytes());
  }

  /** Sorts records into batches, and emits them all whenever a megabyte is waiting. */
  static final class Builder {
    private static final int MOST_WAITING_BYTES = 1 << 20;

    private final Consumer<RecordBatch> out;
    private final Map<Address, Waiting> waiting = new HashMap<>();
    private int waitingBytes;

    private record Address(int task, long hour) {}

    private static final class Waiting {
      final ByteWriter records = new ByteWriter();
      int count;
    }

    Builder(Consumer<RecordBatch> out) {
      this.out = out;
    }

    void add(int task, long hour, RecordSource source, Fact fact) {
      Waiting batch = waiting.computeIfAbsent(new Address(task, hour), unused -> new Waiting());
      int before = batch.records.size();
      batch.records.writeEnum(source);
      FactCodec.INSTANCE.write(fact, batch.records);
      batch.count++;
      waitingBytes += batch.records.size() - before;
      if (waitingBytes >= MOST_WAITING_BYTES) {
        flush();
      }
    }

    void flush() {
      waiting.forEach(
          (to, batch) ->
              out.accept(
                  new RecordBatch(to.task, to.hour, batch.count, batch.records.toByteArray())));
      waiting.clear();
      waitingBytes = 0;
    }
  }
}
