package io.paylake.feed;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.paylake.common.config.Config;
import io.paylake.common.config.LiveConfig;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.table.Correction;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Publishes the hours that batch runs have reconciled. The last run that the destinations have in
 * full is noted in the warehouse, so whatever a crash or an outage leaves out is sent next time.
 */
public final class FeedCorrections {
  private static final String PUBLISHED = "paylake.live.published-run";

  private FeedCorrections() {}

  /** Returns the number of hours published, which is zero when the feed is off. */
  public static int publish(Config config) {
    LiveConfig live = config.live();
    if (live == null) {
      return 0;
    }
    try (Warehouse warehouse = Warehouse.open(config)) {
      String noted = warehouse.corrections().property(PUBLISHED);
      var runs = runsAfter(warehouse, noted == null ? -1 : Long.parseLong(noted));
      // Under other settings the messages would be wrong. The restate that adopts them publishes.
      if (runs.isEmpty() || !Settings.of(config).conflictsWith(warehouse.settings()).isEmpty()) {
        return 0;
      }
      int hours = 0;
      try (FeedWriter feed = FeedWriter.open(config)) {
        // A run that ends meanwhile is sent too, lest its figures be overwritten with older ones.
        for (; !runs.isEmpty(); runs = runsAfter(warehouse, runs.lastKey())) {
          for (var run : runs.entrySet()) {
            publishRun(warehouse, run.getValue(), live.unpaidThreshold(), feed);
            var properties = warehouse.corrections().iceberg().updateProperties();
            properties.set(PUBLISHED, run.getKey().toString()).commit();
            hours += run.getValue().size();
          }
        }
      }
      return hours;
    }
  }

  private static NavigableMap<Long, List<Correction>> runsAfter(Warehouse warehouse, long run) {
    return warehouse.corrections().refresh().rows().stream()
        .filter(
            row ->
                runNumber(row) > run && !Correction.Repaired.ERASE.equals(row.repair().command()))
        .collect(groupingBy(FeedCorrections::runNumber, TreeMap::new, toList()));
  }

  private static long runNumber(Correction row) {
    return RunId.parse(row.runId()).number();
  }

  private static void publishRun(
      Warehouse warehouse, List<Correction> hours, int threshold, FeedWriter feed) {
    warehouse.orders().refresh();
    warehouse.metrics().refresh();
    warehouse.payments().refresh();
    warehouse.attemptMetrics().refresh();
    for (Correction row : hours) {
      feed.reconciledBy(row.runId());
      long changes = row.verdictsChanged() + row.orders().evicted() + row.payments().evicted();
      new HourCorrection(warehouse, row.runId(), row.hour(), threshold, feed)
          .publish(changes > 0 || row.repair().command() != null);
    }
    feed.flush();
  }
}
