package io.paylake.warehouse.stream;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.PerInput;
import io.paylake.common.Pseudonyms;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.Restatement;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * How a stream takes over from the restates that have run since its last commit. Those left no row
 * in unsealed time, but pending records, which the join judges again beside its own open ones. The
 * records stay pending, and reconcile later drops them as copies.
 *
 * @param checkpointId the state that is to be converted, or {@link #NO_STATE}
 * @param formerPlaces for each dimension, its place in the open records, or -1
 * @param replaced the inputs whose open records were read again, and so are dropped
 * @param files the files of {@code late} with records to judge again, as {@link TypedTable#toBytes}
 *     describes them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record Handover(
    long checkpointId,
    PerInput<List<Integer>> formerPlaces,
    Set<Input> replaced,
    TypedTable<LateRow> late,
    byte[] files,
    long frontier,
    Pseudonyms erased)
    implements Serializable {
  public static final long NO_STATE = -1;

  /** Returns what is due for a start from some state, if anything is. */
  public static @Nullable Handover due(Warehouse warehouse, long checkpointId) {
    String position = Restatement.streamPosition(warehouse);
    List<Restatement> since =
        Restatement.in(warehouse.corrections().refresh()).stream()
            .filter(each -> position.equals(each.streamAt()))
            .toList();
    // A state from after the last commit comes from a job that has taken over already.
    if (since.isEmpty()
        || (checkpointId != NO_STATE
            && !position.isEmpty()
            && checkpointId > CommitMark.parse(position).checkpointId())) {
      return null;
    }
    long frontier = warehouse.frontier().read();
    TypedTable<LateRow> late = warehouse.lateRecords().refresh();
    var pending =
        Expressions.and(
            Expressions.isNull("applied_by"),
            Expressions.equal("origin", LateRecord.Origin.RESTATE.label()),
            TypedTable.between("event_time", frontier, Long.MAX_VALUE));
    return new Handover(
        checkpointId,
        PerInput.of(
            input ->
                warehouse.settings().dimensions(input).stream()
                    .map(since.get(0).former().dimensions(input)::indexOf)
                    .toList()),
        since.stream().flatMap(each -> each.replaced().stream()).collect(Collectors.toSet()),
        late,
        late.toBytes(late.files(pending)),
        frontier,
        ErasedUsers.in(warehouse));
  }

  /**
   * Returns whether an operator starts from the state that is to be converted, and not from a later
   * checkpoint of the same job.
   */
  public static boolean isDue(@Nullable Handover handover, OptionalLong restoredCheckpointId) {
    return handover != null && restoredCheckpointId.orElse(NO_STATE) == handover.checkpointId;
  }

  /**
   * Returns an open record with its dimensions in their new places and no erased id, or null if it
   * is dropped.
   */
  public @Nullable Fact convert(Fact open) {
    return replaced.contains(open.input())
        ? null
        : erased.hide(
            open.withDimensions(
                Dimensions.of(
                    formerPlaces.get(open.input()).stream()
                        .map(place -> place < 0 ? null : open.dimensions().get(place))
                        .toArray(String[]::new))));
  }

  /** Gives the pending records of unsealed time that would have gone through the join. */
  public void forEachRecord(Rules rules, Consumer<LateRecord> action) {
    for (DataFile file : late.fromBytes(files)) {
      late.read(
          file,
          Selection.ALL,
          row -> {
            Fact fact = row.late().fact();
            if (row.appliedBy() == null
                && row.late().origin() == LateRecord.Origin.RESTATE
                && fact.time() >= frontier
                && fact.version().kind() != Version.Kind.SNAPSHOT
                && !rules.bypassesJoin(fact)) {
              action.accept(row.late());
            }
          });
    }
  }
}
