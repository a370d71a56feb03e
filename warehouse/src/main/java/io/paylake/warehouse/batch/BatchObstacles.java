package io.paylake.warehouse.batch;

import io.paylake.warehouse.ForeignChanges;
import io.paylake.warehouse.LostFiles;
import io.paylake.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Says what keeps batch runs from doing all their work. */
public final class BatchObstacles {
  private BatchObstacles() {}

  /**
   * Describes each obstacle, with what mends it. It reads each table's manifests and lists its
   * folder, but opens no data file. It never throws: what cannot be looked at is an obstacle too.
   */
  public static List<String> in(Warehouse warehouse, long now) {
    Set<String> obstacles = new LinkedHashSet<>();
    List<Supplier<List<String>>> searches =
        List.of(
            () -> ForeignChanges.in(warehouse),
            () -> LostFiles.in(warehouse).describe(),
            () -> ofEarlierRuns(warehouse, now));
    for (Supplier<List<String>> search : searches) {
      try {
        obstacles.addAll(search.get());
      } catch (RuntimeException e) {
        obstacles.add(
            "The tables' metadata cannot be read (%s). Check the catalog and the storage, and put any missing file back from a backup."
                .formatted(LastFailure.withoutSecrets(String.valueOf(e.getMessage()), warehouse)));
      }
    }
    return List.copyOf(obstacles);
  }

  private static List<String> ofEarlierRuns(Warehouse warehouse, long now) {
    RunId unfinished = Rollback.unfinished(warehouse);
    Map<String, String> properties = warehouse.corrections().iceberg().properties();
    List<String> obstacles = new ArrayList<>();
    if (unfinished != null && BatchLock.holder(properties, now) == null) {
      obstacles.add(
          "%s%s died between its commits, so the tables may disagree with each other. Run \"paylake reconcile\", which rolls it back."
              .formatted(
                  properties.containsKey(Rollback.UNDOING) ? "The undo of " : "", unfinished));
    }
    LastFailure.in(properties).ifPresent(obstacles::add);
    return obstacles;
  }
}
