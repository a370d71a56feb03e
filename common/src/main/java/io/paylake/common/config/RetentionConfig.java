package io.paylake.common.config;

import io.paylake.common.Times;
import java.io.Serializable;
import java.util.List;

/**
 * How long upkeep keeps things. A duration may be {@link #FOREVER}.
 *
 * @param mostSnapshots how many of a table's snapshots are kept, however young the others are
 * @param orphansMillis for files that no snapshot names
 * @param lateRecordsMillis for applied late records; pending ones are always kept
 * @param factsMillis for orders, payments and metrics, by event time
 */
public record RetentionConfig(
    long snapshotsMillis,
    int mostSnapshots,
    long orphansMillis,
    long lateRecordsMillis,
    long progressMillis,
    long rejectsMillis,
    long factsMillis)
    implements Serializable {

  public static final long FOREVER = Long.MAX_VALUE;

  static final List<String> KEYS =
      List.of(
          "snapshots", "most-snapshots", "orphans", "late-records", "progress", "rejects", "facts");

  static RetentionConfig read(Section section) {
    section.allowOnly(KEYS);
    long orphans = millis(section, "orphans", 3 * Times.DAY);
    if (orphans < Times.DAY) {
      throw section.mustBe("orphans", "at least 1d, since a writer may be about to commit a file");
    }
    return new RetentionConfig(
        millis(section, "snapshots", 7 * Times.DAY),
        (int) section.number("most-snapshots", 200, 1, 1_000_000),
        orphans,
        millis(section, "late-records", 30 * Times.DAY),
        millis(section, "progress", 7 * Times.DAY),
        millis(section, "rejects", FOREVER),
        millis(section, "facts", FOREVER));
  }

  private static long millis(Section section, String key, long fallback) {
    return "forever".equals(section.optionalText(key)) ? FOREVER : section.millis(key, fallback);
  }
}
