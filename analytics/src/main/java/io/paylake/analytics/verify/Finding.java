package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import java.util.List;

/**
 * The outcome of one check.
 *
 * @param claim what holds if there is no breach
 * @param examples the first few breaches
 */
public record Finding(String claim, long breaches, List<String> examples) {
  private static final int MOST_EXAMPLES = 5;

  static Finding of(String claim, List<String> breaches) {
    return new Finding(claim, breaches.size(), breaches.stream().limit(MOST_EXAMPLES).toList());
  }

  /** Runs a SELECT whose every row is a breach. The first are those that sort first. */
  static Finding of(String claim, Database database, String select) {
    database.execute("CREATE OR REPLACE TEMP TABLE breaches AS " + select);
    List<ResultRow> first = database.rows("FROM breaches ORDER BY ALL LIMIT " + MOST_EXAMPLES);
    return new Finding(
        claim,
        database.number("SELECT count(*) FROM breaches"),
        first.stream().map(ResultRow::toString).toList());
  }
}
