package io.paylake.diagnostics.status;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.diagnostics.status.Diagnosis.Cause;
import io.paylake.runtime.JobHealth;
import io.paylake.warehouse.table.ProgressRow;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each test changes one fact about a stream that has read 200 orders in the last 200 seconds. */
class DiagnosisTest {
  private static final long NOW = at("12:00");
  private static final JobHealth PRESSED =
      new JobHealth(
          "http://localhost:8081",
          "RUNNING",
          "",
          List.of(
              new JobHealth.Step("source", 0.9, 1),
              new JobHealth.Step("join", 0.8, 1),
              new JobHealth.Step("commit", 0, 1)));

  private Status.Stream stream = Status.Stream.RUNNING;
  private String watermarkSettings = "{}";
  private Counts counts = new Counts(200, 200, 0, 0, 0, 0, 0);
  private long position = 200;
  private long watermark = at("11:59");
  private KafkaLag.Unread unread = new KafkaLag.Unread(30, 0, Times.DAY, Times.DAY);
  private long pendingSince = NOW - Times.DAY;
  private JobHealth job;

  private static ProgressRow commit(long time, Counts counts, long position, long watermark) {
    var partition =
        new PartitionProgress(
            "orders-0", position, 0, watermark, watermark, PartitionProgress.State.ACTIVE, null);
    var progress =
        new Progress(
            Input.ORDERS,
            counts,
            watermark,
            watermark,
            List.of(partition),
            Map.of(),
            Map.of(),
            Map.of());
    return new ProgressRow(progress, 1, time, time, time);
  }

  private void assertFinds(Cause cause, String words) {
    String yaml = "{orders: {files: o, watermark: %s}, payments: {files: p}, warehouse: {path: w}}";
    Config config = Config.parse(yaml.formatted(watermarkSettings), Path.of("c.yaml"), Map.of());
    var orders =
        new InputStatus(
            commit(NOW, counts, position, watermark),
            commit(NOW - 200_000, Counts.ZERO, 0, at("11:55")),
            new KafkaLag(Map.of("orders-0", unread), null));
    var hours =
        new HourSummary(
            at("11:00"), NOW, Times.NONE, 0, Times.NONE, "", 1, 0, 7, pendingSince, 0, null);

    var diagnosis =
        Diagnosis.of(
            new Status(
                config, NOW, stream, List.of(orders), hours, job, null, List.of(), List.of()));

    assertThat(diagnosis.cause()).isEqualTo(cause);
    assertThat(diagnosis.sentence()).contains(words);
    assertThat(diagnosis.healthy()).isEqualTo(cause == Cause.FLOWING);
  }

  @Test
  void nothingWrong() {
    assertFinds(Cause.FLOWING, "paced by orders-0");
  }

  @Test
  void restartGivesItsFailure() {
    job = new JobHealth(PRESSED.address(), "RESTARTING", "No space left on device", List.of());
    assertFinds(Cause.RESTARTING, "No space left on device");
  }

  @Test
  void jobThatIsUpButDoesNotCommitHasNotCrashed() {
    stream = Status.Stream.SILENT;
    job = PRESSED;
    assertFinds(Cause.COMMITS_STALLED, "back-pressure from \"commit\"");
  }

  @Test
  void recordsThatWaitUnreadHoldTheWatermark() {
    watermark = at("11:55");
    position = 0;
    assertFinds(Cause.WATERMARK_HELD, "30 waiting records are not being read");
  }

  @Test
  void punctuatedInputWithoutMarkers() {
    watermarkSettings = "{strategy: punctuated, marker: {status: DONE}}";
    watermark = at("11:55");
    assertFinds(Cause.NO_MARKERS, "watermark.marker");
  }

  @Test
  void everythingFiltered() {
    counts = new Counts(200, 0, 0, 0, 200, 0, 0);
    assertFinds(Cause.ALL_FILTERED, "orders.where");
  }

  @Test
  void rejectsOfEarlierRecordsAreCountedAmongThose() {
    counts = new Counts(403, 100, 0, 0, 0, 460, -157);
    assertFinds(Cause.MOSTLY_REJECTED, "460 of the last 560 orders");
  }

  @Test
  void mostlyLate() {
    counts = new Counts(200, 99, 101, 0, 0, 0, 0);
    assertFinds(Cause.MOSTLY_LATE, "101 of the last 200 orders");
  }

  @Test
  void longBacklog() {
    unread = new KafkaLag.Unread(3600, 0, Times.DAY, Times.DAY);
    assertFinds(Cause.BEHIND, "3,600 orders behind, which takes 60m");
  }

  @Test
  void retentionIsAboutToTakeUnreadRecords() {
    unread = new KafkaLag.Unread(30, 0, 2 * Times.HOUR, Times.DAY);
    assertFinds(Cause.RETENTION_NEAR, "orders-0 in 2h");
  }

  @Test
  void nobodyReconciles() {
    pendingSince = NOW - 3 * Times.DAY;
    assertFinds(Cause.RECONCILE_OVERDUE, "7 late records have waited for 3d");
  }
}
