package io.paylake.warehouse.views;

import io.paylake.common.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;

/** All that the views' SQL differs by between engines: quoting, and arithmetic on times. */
public enum Dialect {
  DUCKDB,
  SPARK,
  FLINK,
  TRINO;

  public String name(String identifier) {
    String quote = this == SPARK || this == FLINK ? "`" : "\"";
    return quote + identifier.replace(quote, quote + quote) + quote;
  }

  public String text(String value) {
    // Spark would take ${name} for a variable, even inside a string.
    String escaped =
        this == SPARK
            ? value.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{")
            : value.replace("'", "''");
    return "'" + escaped + "'";
  }

  /** Rounds a time down to a multiple of whole minutes since 1970, whatever the time zone. */
  String floor(String time, long millis) {
    String template =
        switch (this) {
          case DUCKDB -> "floor_time(%1$s, %2$s)";
          case SPARK -> "timestamp_millis(unix_millis(%1$s) DIV %2$s * %2$s)";
          case FLINK ->
              "TO_TIMESTAMP_LTZ(TIMESTAMPDIFF(MINUTE, TO_TIMESTAMP_LTZ(0, 3), %1$s) / %3$s"
                  + " * CAST(%2$s AS BIGINT), 3)";
          case TRINO -> "from_unixtime(floor(to_unixtime(%1$s) / 60 / %3$s) * 60 * %3$s, 'UTC')";
        };
    return template.formatted(time, millis, millis / Times.MINUTE);
  }

  /** Adds elapsed time. DuckDB's and Spark's intervals would follow the local calendar. */
  String plus(String time, long millis) {
    return switch (this) {
      case DUCKDB -> "make_timestamptz(epoch_us(%s) + %s)".formatted(time, millis * 1000);
      case SPARK -> "timestamp_millis(unix_millis(%s) + %s)".formatted(time, millis);
      case FLINK, TRINO -> "(%s + %s)".formatted(time, interval(millis));
    };
  }

  /** Spells a whole hour. */
  String time(long millis) {
    return switch (this) {
      case DUCKDB -> "make_timestamptz(%s::BIGINT)".formatted(millis * 1000);
      case SPARK -> "timestamp_millis(%sL)".formatted(millis);
      case FLINK -> "TO_TIMESTAMP_LTZ(CAST(%s AS BIGINT), 3)".formatted(millis);
      case TRINO -> "from_unixtime(%s, 'UTC')".formatted(millis / 1000);
    };
  }

  /** Returns a time's day. Only Trino ignores the session's time zone here. */
  String day(String time, ZoneId zone) {
    return this == TRINO
        ? "CAST(at_timezone(%s, %s) AS DATE)".formatted(time, text(zone.getId()))
        : "CAST(%s AS DATE)".formatted(time);
  }

  /** Spells a length of under 100 days in standard SQL. */
  public static String interval(long millis) {
    Duration length = Duration.ofMillis(millis);
    return String.format(
        Locale.ROOT,
        "INTERVAL '%d %02d:%02d:%02d.%03d' DAY TO SECOND",
        length.toDays(),
        length.toHoursPart(),
        length.toMinutesPart(),
        length.toSecondsPart(),
        length.toMillisPart());
  }
}
