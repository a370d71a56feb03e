package io.paylake.analytics.query;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.common.Input;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.stream.OpenFigures;
import java.util.List;
import java.util.Locale;

/** The two tables that show the stream's {@link OpenFigures}. They are in no catalog. */
enum OpenMetrics {
  OPEN_ORDER_METRICS(Input.ORDERS, "orders", "r.records AS orders, r.successes AS paid_orders"),
  OPEN_ATTEMPT_METRICS(
      Input.PAYMENTS, "attempts", "r.successes AS succeeded, r.records - r.successes AS failed");

  private static final String ROWS =
      """
      [{"minute": "BIGINT", "currency": "VARCHAR", "dimensions": ["VARCHAR"], \
      "records": "BIGINT", "successes": "BIGINT"}]""";

  private final Input input;
  private final String list;
  private final String counts;

  OpenMetrics(Input input, String list, String counts) {
    this.input = input;
    this.list = list;
    this.counts = counts;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  void define(DuckDb engine, Settings settings, OpenFigures figures) {
    List<String> names = settings.dimensions(input);
    var dimensions = new StringBuilder();
    for (int place = 0; place < names.size(); place++) {
      dimensions.append(
          "r.dimensions[%s] AS %s, ".formatted(place + 1, DUCKDB.name(names.get(place))));
    }
    engine
        .run(
            """
            CREATE OR REPLACE TABLE %s AS
            SELECT make_timestamptz(r."minute" * 1000) AS "minute", r.currency, %s%s
            FROM (SELECT unnest(from_json(json_extract(?, '%s'), '%s')) AS r)"""
                .formatted(label(), dimensions, counts, list, ROWS),
            figures.toJson())
        .close();
  }
}
