package io.paylake.analytics.reporting;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.TimeSpan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commonest reasons for which attempts failed. No table of metrics has them, so they are
 * counted from {@code failed_payments}.
 *
 * @param failed all failed attempts, whatever their code
 * @param others the number of further codes
 */
record FailureCodes(List<Code> commonest, long failed, long others) {
  static final FailureCodes NONE = new FailureCodes(List.of(), 0, 0);
  private static final int MOST_CODES = 10;

  /** The attempts that failed with one code, or with none. */
  record Code(@Nullable String code, long failed) {}

  static FailureCodes read(Database database, TimeSpan span, FailureCoverage coverage) {
    database.limitTo(span);
    List<ResultRow> rows =
        database.rows(
            """
            SELECT code, n, sum(n) OVER () AS total, count(*) OVER () AS codes
            FROM (SELECT failure AS code, count(*) AS n FROM failed_payments WHERE %s GROUP BY 1)
            ORDER BY n DESC, code LIMIT ?"""
                .formatted(coverage.sql("pay_time")),
            MOST_CODES);
    if (rows.stream().allMatch(row -> row.get("code") == null)) {
      return NONE;
    }
    return new FailureCodes(
        rows.stream().map(row -> new Code((String) row.get("code"), row.number("n"))).toList(),
        rows.get(0).number("total"),
        rows.get(0).number("codes") - rows.size());
  }
}
