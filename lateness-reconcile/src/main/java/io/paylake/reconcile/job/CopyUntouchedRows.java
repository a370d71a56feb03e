package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.Selection;
import java.util.EnumMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Retires the files that reach into rewritten hours, and copies their rows from other hours, such
 * as unsealed ones, to new files. Each task takes some of the partitions.
 */
final class CopyUntouchedRows extends BatchStage<Void>
    implements OneInputStreamOperator<CopyUntouchedRows.Rewritten, Void> {
  private final Map<TableName, TimeRanges> rewritten = new EnumMap<>(TableName.class);

  /** Hours of a table whose rows were written anew. Every task of this stage gets all of them. */
  record Rewritten(TableName table, Range hours) {
    static final CodecType<Rewritten> TYPE =
        new CodecType<>(Rewritten.class, Codec.of(Rewritten::write, Rewritten::read));

    private void write(ByteWriter out) {
      out.writeEnum(table);
      out.writeSigned(hours.start());
      out.writeSigned(hours.end());
    }

    private static Rewritten read(ByteReader in) {
      return new Rewritten(
          in.readEnum(TableName.values()), new Range(in.readSigned(), in.readSigned()));
    }
  }

  CopyUntouchedRows(Plan plan) {
    super(plan);
  }

  @Override
  public void processElement(StreamRecord<Rewritten> element) {
    Range hours = element.getValue().hours();
    rewritten
        .computeIfAbsent(element.getValue().table(), unused -> new TimeRanges())
        .add(hours.start(), hours.end());
  }

  @Override
  public void finish() {
    for (PinnedTable<?> pinned : plan.facts()) {
      TimeRanges hours = rewritten.get(pinned.table().name());
      if (hours != null && !plan.run().dry()) {
        copy(pinned, hours);
      }
    }
  }

  private <T> void copy(PinnedTable<T> pinned, TimeRanges replaced) {
    int tasks = plan.sizing().parallelism();
    TypedTable<T> table = pinned.table();
    try (RowWriter<T> writer = table.newWriter()) {
      for (StoredFile file : pinned.files()) {
        Range times = file.times();
        if (!file.overlaps(replaced) || times.start() / table.partitionMillis() % tasks != task()) {
          continue;
        }
        report(new TaskResult.RemovedFile(table.name(), file.location()));
        var kept = new TimeRanges();
        times.hours().filter(hour -> !replaced.contains(hour)).forEach(kept::addHourOf);
        for (Range range : kept.ranges()) {
          file.read(table, Selection.between(range.start(), range.end()), writer::write);
        }
      }
      reportAdded(table, writer.complete());
    }
  }
}
