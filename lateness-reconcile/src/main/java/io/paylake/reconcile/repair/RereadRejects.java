package io.paylake.reconcile.repair;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the rejects of one input whose rows are read again. They have no event time, so they go
 * by their place in the source.
 */
final class RereadRejects implements AutoCloseable {
  private final Map<String, LongSet> stored = new HashMap<>();
  private final Set<Place> replaced = new HashSet<>();
  private final RowWriter<RejectRow> writer;
  private final BatchRun run;
  private long newlyRejected;
  private @Nullable Reject example;

  private record Place(String partition, long offset) {}

  RereadRejects(TypedTable<RejectRow> rejects, Input input, StagedChanges staged, BatchRun run) {
    this.run = run;
    this.writer = rejects.newWriter();
    var places = Selection.ALL.only("stream", "source_partition", "source_offset");
    for (DataFile file : staged.files(rejects, Expressions.equal("stream", input.label()))) {
      rejects.read(
          file,
          places,
          row -> {
            SourcePosition position = row.reject().position();
            if (position != null && row.reject().input() == input) {
              stored
                  .computeIfAbsent(position.partition(), unused -> new LongOpenHashSet())
                  .add(position.offset());
            }
          });
    }
  }

  /**
   * Notes that what the source has at a position is dealt with anew, and returns whether that had
   * been rejected.
   */
  boolean replace(SourcePosition position) {
    boolean rejected =
        stored.getOrDefault(position.partition(), LongSet.of()).contains(position.offset());
    if (rejected) {
      replaced.add(new Place(position.partition(), position.offset()));
    }
    return rejected;
  }

  void add(Reject reject) {
    if (!replace(requireNonNull(reject.position()))) {
      newlyRejected++;
      example = example == null ? reject : example;
    }
    writer.write(new RejectRow(reject, run.startedAt(), run.id(), null));
  }

  boolean isReplaced(Reject reject) {
    SourcePosition position = reject.position();
    return position != null
        && replaced.contains(new Place(position.partition(), position.offset()));
  }

  void requireFew(SourceCoverage coverage) {
    coverage.requireNoLess(newlyRejected, example);
  }

  List<DataFile> complete() {
    return writer.complete();
  }

  @Override
  public void close() {
    writer.close();
  }
}
