package io.paylake.diagnostics.status;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Printed;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.stream.StreamHeartbeat;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusTest {
  private static final Counts USUAL = new Counts(100, 50, 0, 0, 0, 0, 50);

  private final long now = System.currentTimeMillis();

  @TempDir Path folder;

  private static Progress input(
      Input input, Counts counts, String joined, State state, long position, String own) {
    var partition =
        new PartitionProgress(input.label() + "-0", position, 0, at(own), at(own), state, null);
    return new Progress(
        input, counts, at(own), at(joined), List.of(partition), Map.of(), Map.of(), Map.of());
  }

  /** Returns the status of a running stream whose commits of three minutes ago were usual. */
  private Status status(long heartbeatLeft, Progress orders, Progress payments) {
    try (var shop = new Shop(folder)) {
      shop.progress(
              now - 3 * Times.MINUTE,
              input(Input.ORDERS, USUAL, "10:00", State.ACTIVE, 100, "10:00"),
              input(Input.PAYMENTS, USUAL, "10:00", State.ACTIVE, 100, "10:00"))
          .progress(now, orders, payments);
      shop.heartbeat(new StreamHeartbeat("here", "-", now + heartbeatLeft));
      return Status.read(shop.config(), null, System.currentTimeMillis());
    }
  }

  private static Progress flowing(Input input, String joined) {
    return input(
        input, USUAL.plus(new Counts(180, 180, 0, 0, 0, 0, 0)), joined, State.ACTIVE, 280, "10:03");
  }

  @Test
  void flowingStreamIsHealthy() {
    Status result =
        status(Times.HOUR, flowing(Input.ORDERS, "10:03"), flowing(Input.PAYMENTS, "10:03"));

    assertThat(text(result)).containsPattern("orders +2026-03-02T10:03:00Z +\\S+ +- +1 +280 +50");
    assertThat(text(result)).contains("The stream is healthy");
    assertThat(Diagnosis.of(result).healthy()).isTrue();
  }

  @Test
  void expiredHeartbeatIsACrash() {
    assertUnhealthy(
        status(-1, flowing(Input.ORDERS, "10:03"), flowing(Input.PAYMENTS, "10:03")), "crashed");
  }

  @Test
  void namesThePartitionWhoseBrokerIsUnreachable() {
    var payments = input(Input.PAYMENTS, USUAL, "10:00", State.UNREACHABLE, 100, "10:00");

    assertUnhealthy(
        status(Times.HOUR, flowing(Input.ORDERS, "10:00"), payments), "payments-0 is unreachable");
  }

  @Test
  void namesThePartitionThatHoldsTheWatermark() {
    var payments = input(Input.PAYMENTS, USUAL, "10:00", State.ACTIVE, 150, "10:00");

    assertUnhealthy(
        status(Times.HOUR, flowing(Input.ORDERS, "10:00"), payments),
        "held by payments-0",
        "no time after 2026-03-02T10:00");
  }

  @Test
  void rejectsAreNamedBeforeTheStallThatTheyCause() {
    var rejected = USUAL.plus(new Counts(50, 0, 0, 0, 0, 50, 0));
    var payments = input(Input.PAYMENTS, rejected, "10:00", State.ACTIVE, 150, "10:00");

    assertUnhealthy(
        status(Times.HOUR, flowing(Input.ORDERS, "10:00"), payments),
        "50 of the last 50 payments were rejected");
  }

  private static String text(Status status) {
    return Printed.by(out -> new StatusText(status, out).print(Diagnosis.of(status)));
  }

  private static void assertUnhealthy(Status status, String... words) {
    assertThat(text(status).lines().reduce((first, last) -> last).orElseThrow()).contains(words);
    assertThat(Diagnosis.of(status).healthy()).isFalse();
  }
}
