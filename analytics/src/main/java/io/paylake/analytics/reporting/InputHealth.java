package io.paylake.analytics.reporting;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.common.Counts;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * An input at the stream's last commit.
 *
 * @param counts totals since the stream began, or last recovered
 * @param arrivalDelay the median and the 95th and 99th percentiles in milliseconds, over the recent
 *     commits; empty if nothing was measured. So is {@code disorder}.
 */
record InputHealth(
    String input,
    long committedAt,
    @Nullable Long watermark,
    Counts counts,
    List<Long> arrivalDelay,
    List<Long> disorder) {

  /** An hour's worth at the default interval. Each commit is a file until it is compacted. */
  private static final int RECENT_COMMITS = 120;

  /** Returns each input, or none before the stream's first commit. */
  static List<InputHealth> read(Database database) {
    long before = database.pinned().streamSequence() - RECENT_COMMITS;
    var recent = Expressions.greaterThan("sequence", before);
    database.define(
        "files", TableName.PROGRESS, database.pinned().files(TableName.PROGRESS, recent));
    database.execute(
        "CREATE OR REPLACE TEMP TABLE recent AS FROM files WHERE sequence > " + before);
    return database
        .rows("SELECT DISTINCT ON (stream) * FROM recent ORDER BY stream, sequence DESC")
        .stream()
        .map(row -> of(database, row))
        .toList();
  }

  private static InputHealth of(Database database, ResultRow row) {
    String input = row.text("stream");
    return new InputHealth(
        input,
        row.time("committed_at"),
        row.time("watermark") == Times.NONE ? null : row.time("watermark"),
        new Counts(
            row.number("rows_read"),
            row.number("stored"),
            row.number("late"),
            row.number("duplicates"),
            row.number("filtered"),
            row.number("rejected"),
            row.number("open"),
            row.number("superseded"),
            row.number("deferred"),
            row.number("deletes")),
        percentiles(database, input, "arrival_delay"),
        percentiles(database, input, "disorder"));
  }

  private static List<Long> percentiles(Database database, String input, String histogram) {
    String sql =
        """
        WITH buckets AS (
          SELECT unnest(map_keys(%1$s)) AS bound, unnest(map_values(%1$s)) AS n
          FROM recent WHERE stream = ?),
        shares AS (
          SELECT bound, sum(n) OVER (ORDER BY bound) AS below, sum(n) OVER () AS total FROM buckets)
        SELECT min(bound) AS millis
        FROM shares JOIN (VALUES (50), (95), (99)) wanted(rank) ON 100 * below >= rank * total
        GROUP BY rank ORDER BY rank"""
            .formatted(histogram);
    return database.rows(sql, input).stream().map(row -> row.number("millis")).toList();
  }
}
