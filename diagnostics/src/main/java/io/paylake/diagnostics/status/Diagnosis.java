package io.paylake.diagnostics.status;

import io.paylake.analytics.dashboard.PipelineHealth;
import io.paylake.analytics.query.Database;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Warehouse;
import java.util.Locale;

/** The first thing to know about the stream, as a stable word and as a sentence. */
public record Diagnosis(Cause cause, String sentence) {

  /** What a diagnosis can find. */
  public enum Cause {
    FLOWING(true),
    QUIET(true),
    STARTING(true),
    FINISHED(true),
    LOADED(true),
    NEVER_RUN(false),
    RECORDS_DELETED(false),
    RESTARTING(false),
    COMMITS_STALLED(false),
    CRASHED(false),
    STOPPED(false),
    BROKER_UNREACHABLE(false),
    MOSTLY_REJECTED(false),
    ALL_FILTERED(false),
    UNUSABLE_SOURCE(false),
    NO_PAYMENT_MATCHES(false),
    MOSTLY_LATE(false),
    NO_MARKERS(false),
    WATERMARK_HELD(false),
    INPUT_BEHIND(false),
    PAYMENTS_SILENT(false),
    ORDERS_SILENT(false),
    SUSPECT_HOURS(false),
    BEHIND(false),
    RETENTION_NEAR(false),
    RECONCILE_BLOCKED(false),
    RECONCILE_OVERDUE(false);

    private final boolean healthy;

    Cause(boolean healthy) {
      this.healthy = healthy;
    }
  }

  public static Diagnosis of(Status status) {
    return new DiagnosisRules(status).first();
  }

  /** Diagnoses a fixed state of a warehouse, for the dashboard. */
  public static PipelineHealth healthOf(Warehouse warehouse) {
    Diagnosis found =
        of(
            Status.read(
                warehouse, () -> Database.over(warehouse), null, System.currentTimeMillis()));
    return new PipelineHealth(found.healthy(), Config.spelling(found.cause), found.sentence);
  }

  static Diagnosis diagnosis(Cause cause, String format, Object... values) {
    return new Diagnosis(cause, String.format(Locale.ROOT, format, values));
  }

  public boolean healthy() {
    return cause.healthy;
  }
}
