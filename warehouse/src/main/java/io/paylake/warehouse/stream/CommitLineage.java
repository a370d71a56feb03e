package io.paylake.warehouse.stream;

import io.paylake.warehouse.CopyOrigin;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * What a starting stream knows about its commits. It may go on only if the tables hold all that it
 * has committed, and nothing that it does not know.
 *
 * @param warehouseId the warehouse that the state was made for
 * @param writtenBy the token of the submission that made the state; null for no state
 * @param committed the last commit that the state saw through, if any
 * @param pending the commits that it prepared after that, oldest first
 * @param planned for a start without state, each table's last commit when the start was planned
 */
public record CommitLineage(
    String warehouseId,
    @Nullable String writtenBy,
    @Nullable CommitMark committed,
    List<StreamCommit> pending,
    Map<TableName, Long> planned) {
  public static final String WAY_OUT =
      "Run without --from, to resume from the newest checkpoint. If that is refused too, add"
          + " --recover: the next reconcile makes the tables exact.";

  /** Returns why going on would skip or double rows, if it would. */
  public Optional<String> misfit(Warehouse warehouse) {
    if (!warehouseId.equals(StreamStatus.idOf(warehouse))
        && !CopyOrigin.idsOf(warehouse.seals().iceberg()).contains(warehouseId)) {
      return Optional.of("it was made for another warehouse");
    }
    for (TableName name : StreamTable.ALL) {
      TypedTable<?> table = warehouse.table(name).refresh();
      Optional<String> misfit =
          misfit(name, table.iceberg().properties()).or(() -> missingFile(table));
      if (misfit.isPresent()) {
        return misfit;
      }
    }
    return Optional.empty();
  }

  private Optional<String> misfit(TableName table, Map<String, String> properties) {
    long found = CommitMark.sequenceIn(properties);
    if (writtenBy == null) {
      return found == planned.getOrDefault(table, 0L)
          ? Optional.empty()
          : Optional.of("another stream committed to " + table.label() + " during the start");
    }
    List<CommitMark> known = marks();
    long last = known.get(known.size() - 1).sequence();
    if (found > last) {
      return Optional.of(
          "it ends at commit %d and %s holds commit %d, so rows would be doubled"
              .formatted(last, table.label(), found));
    }
    if (table == TableName.PROGRESS && committed != null && found < committed.sequence()) {
      return Optional.of(
          "it has made commit %d and progress ends at commit %d, so rows would be skipped"
              .formatted(committed.sequence(), found));
    }
    return known.stream()
        .filter(mark -> mark.sequence() == found && !mark.equals(CommitMark.in(properties)))
        .map(mark -> "commit %d of %s came from another state".formatted(found, table.label()))
        .findAny();
  }

  private Optional<String> missingFile(TypedTable<?> table) {
    long found = CommitMark.sequenceIn(table.iceberg().properties());
    return pending.stream()
        .filter(commit -> commit.mark().sequence() > found)
        .flatMap(commit -> commit.filesOf(table).stream())
        .map(DataFile::location)
        .filter(location -> !table.iceberg().io().newInputFile(location).exists())
        .map(location -> "it has yet to commit " + location + ", which is gone")
        .findAny();
  }

  /** Returns the epoch of a stream that has state. */
  public long epoch() {
    return marks().get(0).epoch();
  }

  private List<CommitMark> marks() {
    List<CommitMark> marks = new ArrayList<>();
    if (committed != null) {
      marks.add(committed);
    }
    pending.forEach(commit -> marks.add(commit.mark()));
    return marks;
  }

  void check(Warehouse warehouse) {
    misfit(warehouse).ifPresent(CommitLineage::refuse);
  }

  void check(TableName table, Map<String, String> properties) {
    misfit(table, properties).ifPresent(CommitLineage::refuse);
  }

  private static void refuse(String reason) {
    throw new StreamRefusedException(
        "The job's state does not fit the warehouse: " + reason + ". " + WAY_OUT);
  }
}
