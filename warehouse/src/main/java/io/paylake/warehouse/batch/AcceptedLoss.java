package io.paylake.warehouse.batch;

import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;

/**
 * Lets a warehouse go on without what cannot be put back. The hours concerned are {@link OwedHours
 * owed}, so the next run judges them again.
 */
public record AcceptedLoss(Warehouse warehouse, BatchLock lock) {
  /** Keeps what an unfinished run has committed, and takes its mark away. */
  public void keepUnfinishedRun() {
    TypedTable<?> corrections = warehouse.corrections().refresh();

    GuardedCommit commit = Rollback.unmark(lock.newCommit(corrections));
    owe(List.of(Rollback.unfinishedHours(corrections)), commit);

    commit.commit();
  }

  /** Takes lost files out of their tables. The hours are owed first, so a crash loses no work. */
  public void drop(List<LostFile> files) {
    Map<TableName, List<LostFile>> byTable =
        files.stream()
            .collect(
                Collectors.groupingBy(
                    lost -> lost.table().name(), TreeMap::new, Collectors.toList()));
    byTable.forEach(
        (name, lost) -> {
          TypedTable<?> corrections = warehouse.corrections().refresh();
          GuardedCommit commit = lock.newCommit(corrections);
          long margin = warehouse.settings().rules().sealDelayMillis();
          owe(
              lost.stream()
                  .flatMap(each -> each.hours().stream())
                  .map(hours -> HourSpan.around(hours.from() - margin, hours.to() + margin))
                  .toList(),
              commit);

          commit.commit();
          List<DataFile> replacements =
              name == TableName.SEALS
                  ? warehouse
                      .frontier()
                      .replacements(
                          lost.stream().map(LostFile::file).toList(), System.currentTimeMillis())
                  : List.of();
          lock.newCommit(warehouse.table(name))
              .commit(
                  table -> {
                    OverwriteFiles overwrite = table.newOverwrite();
                    lost.forEach(each -> overwrite.deleteFile(each.file()));
                    replacements.forEach(overwrite::addFile);
                    return overwrite;
                  });
        });
  }

  /** Makes the counts agree with the tables, so that any later difference shows. */
  public void settle(List<TakenRecords.Gap> gaps) {
    var totals = new TakenRecords(warehouse.corrections().refresh());
    GuardedCommit commit = lock.newCommit(warehouse.corrections());
    gaps.forEach(gap -> totals.add(gap.kind(), gap.input(), gap.missingRows(), commit));
    commit.commit();
  }

  private void owe(List<HourSpan> hours, GuardedCommit commit) {
    OwedHours.set(
        Stream.concat(OwedHours.in(warehouse.corrections()).stream(), hours.stream()).toList(),
        commit);
  }
}
