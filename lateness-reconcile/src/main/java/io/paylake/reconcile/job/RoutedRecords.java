package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;
import io.paylake.reconcile.job.TimeRanges.Range;
import java.io.Serializable;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The records that were sent to one task, kept packed and sorted into hours. */
final class RoutedRecords implements Serializable {
  private static final RecordSource[] SOURCES = RecordSource.values();

  private final NavigableMap<Long, ByteWriter> byHour = new TreeMap<>();
  private final NavigableMap<Long, Long> counts = new TreeMap<>();

  void add(RecordBatch batch) {
    byHour
        .computeIfAbsent(batch.hour(), unused -> new ByteWriter())
        .append(batch.records(), 0, batch.records().length);
    counts.merge(batch.hour(), (long) batch.count(), Long::sum);
  }

  /** Returns the number of records under each hour that has any. */
  NavigableMap<Long, Long> counts() {
    return counts;
  }

  /** Gives the records kept under the hours that a range reaches into. */
  void forEach(Range hours, BiConsumer<RecordSource, Fact> action) {
    for (ByteWriter packed : byHour.subMap(Times.hourOf(hours.start()), hours.end()).values()) {
      for (var in = new ByteReader(packed.buffer(), packed.size()); in.hasMore(); ) {
        action.accept(in.readEnum(SOURCES), FactCodec.INSTANCE.read(in));
      }
    }
  }
}
