package io.paylake.analytics.ddl;

import static io.paylake.warehouse.views.Dialect.FLINK;

import io.paylake.common.config.TimeConfig;

/** The Flink SQL that reads a time from text: a count since 1970, ISO 8601, or a given pattern. */
final class FlinkTime {
  /** Stands in for null, on which a watermark would fail the job. */
  static final String UNREADABLE = "TO_TIMESTAMP_LTZ(0, 3)";

  private static final String ISO =
      """
      TO_TIMESTAMP_LTZ(
            CAST(TRY_CAST(REPLACE(REGEXP_EXTRACT(%1$s, '^.{10}[T ][0-9:.]+', 0), 'T', ' ')
              AS TIMESTAMP(3)) AS STRING),
            'yyyy-MM-dd HH:mm:ss.SSS',
            COALESCE(REGEXP_EXTRACT(%1$s, '(Z|[+-](0[0-9]|1[0-4]):?[0-5][0-9])$', 0), %2$s))""";

  private FlinkTime() {}

  static boolean canRead(TimeConfig time) {
    return time.unit() != TimeConfig.Unit.SPREADSHEET_DAYS
        && time.dateOrder() == TimeConfig.DateOrder.AUTO
        && !time.epochIsLocal();
  }

  static String of(String text, TimeConfig time) {
    String zone = FLINK.text(time.zone().getId());
    String parsed =
        time.pattern() != null
            ? "TO_TIMESTAMP_LTZ(%s, %s, %s)".formatted(text, FLINK.text(time.pattern()), zone)
            : "TO_TIMESTAMP_LTZ(%s, 3),\n    %s"
                .formatted(millis(text, time.unit()), ISO.formatted(text, zone));
    return "COALESCE(\n    %s,\n    %s)".formatted(parsed, UNREADABLE);
  }

  /** Without a unit, the digits tell it: in this century, milliseconds have 12 or 13. */
  private static String millis(String text, TimeConfig.Unit unit) {
    String count = "TRY_CAST(%s AS BIGINT)".formatted(text);
    return switch (unit) {
      case S -> count + " * 1000";
      case MS -> count;
      case US -> count + " / 1000";
      case NS -> count + " / 1000000";
      default ->
          """
          CASE WHEN %1$s < 1e11 THEN %1$s * 1000
                WHEN %1$s < 1e14 THEN %1$s
                WHEN %1$s < 1e17 THEN %1$s / 1000
                ELSE %1$s / 1000000 END"""
              .formatted(count);
    };
  }
}
