package io.paylake.analytics.reporting;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.TimeSpan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code attempt_metrics} tells of a span of time.
 *
 * @param hasRates whether the failures are known. If not, every rate would be 100%.
 */
record AttemptFigures(boolean hasRates, AttemptTotals totals, List<Breakdown> breakdowns) {

  /**
   * The values of a dimension that have most attempts, largest first.
   *
   * @param others the number of further values
   */
  record Breakdown(String dimension, List<Group> groups, long others) {}

  /** The attempts that have one value of a dimension, or none. */
  record Group(@Nullable String value, AttemptTotals totals) {}

  static AttemptFigures read(
      Database database,
      TimeSpan span,
      FailureCoverage coverage,
      List<String> dimensions,
      int mostGroups) {
    database.limitTo(span);
    database.execute(
        "CREATE OR REPLACE TEMP TABLE attempts AS FROM attempt_metrics WHERE "
            + coverage.sql("minute"));
    String sums = "SELECT %s FROM attempts GROUP BY ALL ORDER BY placed DESC, currency";
    AttemptTotals totals = AttemptTotals.of(database.rows(sums.formatted(AttemptTotals.COLUMNS)));
    return new AttemptFigures(
        coverage.configured() && totals.failed() > 0,
        totals,
        dimensions.stream().map(dimension -> breakdown(database, dimension, mostGroups)).toList());
  }

  private static Breakdown breakdown(Database database, String dimension, int mostGroups) {
    var values =
        CommonestValues.read(database, "attempts", AttemptTotals.COLUMNS, dimension, mostGroups);
    return new Breakdown(
        dimension,
        values.map((value, rows) -> new Group(value, AttemptTotals.of(rows))),
        values.others());
  }

  Optional<AttemptTotals> totalsOf(String dimension, @Nullable String value) {
    return breakdowns.stream()
        .filter(breakdown -> breakdown.dimension().equals(dimension))
        .flatMap(breakdown -> breakdown.groups().stream())
        .filter(group -> Objects.equals(group.value(), value))
        .map(Group::totals)
        .findFirst();
  }
}
