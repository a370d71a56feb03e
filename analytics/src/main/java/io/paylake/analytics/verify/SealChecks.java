package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.common.Times;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.stream.CommitMark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.util.SnapshotUtil;

/** Seals tell the truth: one for each hour up to the frontier, and no stream write behind them. */
record SealChecks(Database database) {
  private static final String HOURS =
      """
      WITH steps AS (
        SELECT hour, lag(hour) OVER (ORDER BY hour) AS previous,
               lag(coalesce(epoch_ms(empty_until), epoch_ms(hour) + 3600000)) OVER (ORDER BY hour) AS previous_end,
          CASE WHEN hour <> floor_time(hour, 3600000) THEN 'not a whole hour'
            WHEN epoch_ms(hour) < previous_end THEN 'sealed twice'
            WHEN epoch_ms(hour) > previous_end THEN 'after a gap' END AS fault
        FROM seals)
      FROM steps WHERE fault IS NOT NULL""";

  List<Finding> run() {
    List<String> writes = new ArrayList<>();
    for (TableName name : TableName.values()) {
      if (name.isFact()) {
        findSealedWrites(database.pinned().table(name), writes);
      }
    }
    return List.of(
        Finding.of("each hour is sealed once, with no gap", database, HOURS),
        Finding.of("the seals end where sealed time ends", frontierMismatch()),
        Finding.of("no retained commit of the stream wrote into sealed time", writes));
  }

  private List<String> frontierMismatch() {
    long frontier = Frontier.in(database.pinned().table(TableName.SEALS).iceberg().properties());
    long last = database.row("SELECT max(hour) AS hour FROM seals").time("hour");
    long end = last == Times.NONE ? Times.NONE : last + Times.HOUR;
    return end == frontier
        ? List.of()
        : List.of(
            "the seals end at %s, and sealed time at %s"
                .formatted(Times.format(end), Times.format(frontier)));
  }

  /** A seal names a snapshot that holds its whole hour, so no later one may add to that hour. */
  private void findSealedWrites(TypedTable<?> table, List<String> writes) {
    Map<Long, Long> sealedBy = new HashMap<>();
    database
        .rows(
            """
            SELECT snapshot_ids[?] AS id, max(hour) AS hour FROM seals
            WHERE snapshot_ids[?] IS NOT NULL GROUP BY 1""",
            table.name().label(),
            table.name().label())
        .forEach(row -> sealedBy.put(row.number("id"), row.time("hour") + Times.HOUR));
    List<Snapshot> oldestFirst = new ArrayList<>();
    SnapshotUtil.currentAncestors(table.iceberg()).forEach(each -> oldestFirst.add(0, each));
    Map<Long, Long> expired = new HashMap<>(sealedBy);
    oldestFirst.forEach(snapshot -> expired.remove(snapshot.snapshotId()));
    long frontier = expired.values().stream().max(Long::compare).orElse(Times.NONE);
    for (Snapshot snapshot : oldestFirst) {
      if (frontier != Times.NONE && CommitMark.in(snapshot.summary()) != null) {
        var changes = SnapshotChanges.builderFor(table.iceberg()).snapshot(snapshot).build();
        for (DataFile file : changes.addedDataFiles()) {
          if (table.firstTime(file) < frontier) {
            writes.add(
                "snapshot %d of %s added a row at %s, when time was sealed up to %s"
                    .formatted(
                        snapshot.snapshotId(),
                        table.name().label(),
                        Times.format(table.firstTime(file)),
                        Times.format(frontier)));
          }
        }
      }
      frontier = Math.max(frontier, sealedBy.getOrDefault(snapshot.snapshotId(), Times.NONE));
    }
  }
}
