package io.paylake.warehouse.stream;

import io.paylake.warehouse.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the stream's state knows about its commits. It may go on only if the tables hold all that it
 * has committed, and nothing that it does not know.
 *
 * @param warehouseId the warehouse that the state was made for
 * @param writtenBy the token of the submission that made the state; null for no state
 * @param sequence the number of the last commit that it prepared, or that came before its epoch
 * @param committed the last commit that it saw through, if any
 */
public record Lineage(
    String warehouseId,
    @Nullable String writtenBy,
    long sequence,
    @Nullable CommitMark committed,
    List<CommitMark> pending) {

  private static final String WAY_OUT =
      " Run without --from to resume from the newest checkpoint. If that is lost or refused too,"
          + " move the checkpoint folder away and run with --recover, and the next reconcile makes the tables exact.";

  void check(TableName table, Map<String, String> properties) {
    CommitMark found = CommitMark.in(properties);
    long foundSequence = CommitMark.sequenceIn(properties);
    if (foundSequence > sequence) {
      throw new Refusal(
          ("This state is older than the warehouse, so rows would be doubled: it ends at commit %d,"
                      + " and %s holds commit %d.")
                  .formatted(sequence, table.label(), foundSequence)
              + WAY_OUT);
    }
    if (table == TableName.PROGRESS && committed != null && foundSequence < committed.sequence()) {
      throw new Refusal(
          ("The warehouse is older than this state, so rows would be skipped: the state has made"
                  + " commit %d, and progress ends at commit %d. If the warehouse was restored from"
                  + " a backup, move the checkpoint folder away and run with --recover.")
              .formatted(committed.sequence(), foundSequence));
    }
    List<CommitMark> known = new ArrayList<>(pending);
    if (committed != null) {
      known.add(committed);
    }
    if (known.stream().anyMatch(mark -> mark.sequence() == foundSequence && !mark.equals(found))) {
      throw new Refusal(
          "This state and the warehouse have gone separate ways: commit %d of %s came from another."
                  .formatted(foundSequence, table.label())
              + WAY_OUT);
    }
  }
}
