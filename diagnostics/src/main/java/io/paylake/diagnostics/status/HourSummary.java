package io.paylake.diagnostics.status;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.common.FlaggedTime;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.LostFiles;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.OtherMapping;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code hours} view, summed up over a span. An absent time is {@link Times#NONE}.
 *
 * @param sealedUntil the end of sealed time, whatever the span
 * @param firstSilent the partitions that made the first suspect hour so
 * @param unreconciled hours that are sealed, and neither suspect nor reconciled
 * @param pendingSince when the oldest pending late record was written, whatever the span
 * @param otherMapping hours that are stored under another mapping than the configured one
 * @param otherMappingAdvice what differs and what to do, if there are such hours
 */
public record HourSummary(
    long sealedUntil,
    long lastSealAt,
    long lastReconcileAt,
    long suspect,
    long firstSuspect,
    String firstSilent,
    long unreconciled,
    long firstUnreconciled,
    long pendingRecords,
    long pendingSince,
    long otherMapping,
    @Nullable String otherMappingAdvice) {

  public static final String NO_WAREHOUSE = "there is no warehouse yet";

  private static final String SQL =
      """
      SELECT (SELECT max(hour) FROM seals) AS last_hour,
        (SELECT min(written_at) FROM late_records
           WHERE applied_by IS NULL AND origin <> 'update') AS pending_since,
        max(sealed_at) AS sealed_at, max(reconciled_at) AS reconciled_at,
        count(*) FILTER (state = 'suspect') AS suspect,
        min(hour) FILTER (state = 'suspect') AS first_suspect,
        coalesce(arg_min(silent, hour) FILTER (state = 'suspect'), 'the payments') AS first_silent,
        count(*) FILTER (state = 'sealed') AS unreconciled,
        min(hour) FILTER (state = 'sealed') AS first_unreconciled,
        sum(pending_late_records) AS pending, count(*) FILTER (other_mapping) AS other_mapping
      FROM hours WHERE epoch_ms(hour) + 3600000 > ? AND epoch_ms(hour) < ?""";

  /** Says why a span is not yet sealed and free of suspect hours, or returns null once it is. */
  public static @Nullable String obstacle(
      Config config, long from, long until, boolean mustBeReconciled) {
    Optional<Warehouse> found = Warehouse.find(config);
    if (found.isEmpty()) {
      return NO_WAREHOUSE;
    }
    try (Warehouse warehouse = found.get()) {
      long frontier = warehouse.frontier().read();
      if (frontier < until) {
        return frontier == Times.NONE
            ? "no hour is sealed yet"
            : "sealed time ends at " + Times.format(frontier);
      }
      for (LostFile lost : LostFiles.in(warehouse).all()) {
        if (lost.hours().filter(hours -> hours.from() < until && hours.to() > from).isPresent()) {
          return "the file " + lost.file().location() + " " + lost.fault();
        }
      }
    }
    HourSummary hours;
    try (Database database = openTables(config)) {
      hours = read(database, from, until);
    }
    if (hours.suspect() > 0) {
      return "the hour from "
          + Times.format(hours.firstSuspect())
          + " is suspect, as "
          + hours.whySuspect();
    }
    return mustBeReconciled && hours.unreconciled() > 0
        ? "the hour from " + Times.format(hours.firstUnreconciled()) + " is not reconciled"
        : null;
  }

  String whySuspect() {
    return switch (firstSilent) {
      case FlaggedTime.RECOVERY -> "a recovery may have stored rows twice";
      case FlaggedTime.LOST_SEAL -> "its seal was lost";
      default -> firstSilent.replace(", " + FlaggedTime.RECOVERY, "") + " fell silent";
    };
  }

  static Database openTables(Config config) {
    return Database.openFor(config, SQL);
  }

  /** Sums up all hours, as far as the tables can be read. */
  static HourSummary readAll(Supplier<Database> tables) {
    try (Database database = tables.get()) {
      database.tolerateFaults();
      return read(database, Times.NONE, Long.MAX_VALUE);
    }
  }

  private static HourSummary read(Database database, long from, long until) {
    database.limitToPending();
    ResultRow row = database.row(SQL, from, until);
    long lastHour = row.time("last_hour");
    return new HourSummary(
        lastHour == Times.NONE ? Times.NONE : lastHour + Times.HOUR,
        row.time("sealed_at"),
        row.time("reconciled_at"),
        row.number("suspect"),
        row.time("first_suspect"),
        row.text("first_silent"),
        row.number("unreconciled"),
        row.time("first_unreconciled"),
        row.number("pending"),
        row.time("pending_since"),
        row.number("other_mapping"),
        row.number("other_mapping") == 0
            ? null
            : OtherMapping.advice(row.number("other_mapping"), database.otherMappings()));
  }
}
