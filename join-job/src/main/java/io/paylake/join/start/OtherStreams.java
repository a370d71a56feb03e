package io.paylake.join.start;

import io.paylake.common.Times;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.Lease;
import io.paylake.warehouse.stream.Refusal;
import io.paylake.warehouse.stream.StreamStatus;
import java.util.function.Consumer;

/** Keeps a start from replacing a healthy stream elsewhere, which is known by its lease. */
public final class OtherStreams {
  private static final long POLL_MILLIS = 500;

  private OtherStreams() {}

  /**
   * Waits until a stream elsewhere is known to have ended, and refuses if it commits meanwhile.
   *
   * @param place where the caller knows that none runs
   */
  public static void awaitEnd(Warehouse warehouse, String place, Consumer<String> notice)
      throws InterruptedException {
    StreamStatus status = StreamStatus.read(warehouse);
    Lease first = status.lease();
    if (first == null || first.place().equals(place)) {
      return;
    }
    if (status.isRunning(System.currentTimeMillis())) {
      notice.accept(
          "A stream elsewhere wrote here lately. Waiting until %s to see that it has ended."
              .formatted(Times.format(first.expiresAt())));
    }
    while (status.isRunning(System.currentTimeMillis())) {
      if (!first.equals(status.lease())) {
        throw alreadyRunning(warehouse, " from another machine or folder");
      }
      Thread.sleep(POLL_MILLIS);
      status = StreamStatus.read(warehouse);
    }
  }

  public static Refusal alreadyRunning(Warehouse warehouse, String where) {
    return new Refusal(
        "Another stream is writing the warehouse in %s%s. Only one may: stop it first."
            .formatted(warehouse.describe(), where));
  }
}
