package io.paylake.join.start;

import io.paylake.common.Times;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamHeartbeat;
import io.paylake.warehouse.stream.StreamRefusedException;
import io.paylake.warehouse.stream.StreamStatus;
import java.util.function.Consumer;

/** Keeps a start from replacing a healthy stream elsewhere, which is known by its heartbeat. */
public final class OtherStreams {
  private static final long POLL_MILLIS = 500;

  private OtherStreams() {}

  /**
   * Waits until a stream elsewhere is known to have ended, and refuses if it commits meanwhile.
   *
   * @param lockId the lock that the caller holds, under which no other stream can be running
   */
  public static void awaitEnd(Warehouse warehouse, String lockId, Consumer<String> notice)
      throws InterruptedException {
    StreamStatus status = StreamStatus.read(warehouse);
    StreamHeartbeat first = status.heartbeat();
    if (first == null || first.lockId().equals(lockId)) {
      return;
    }
    if (status.isRunning(System.currentTimeMillis())) {
      notice.accept(
          "A stream elsewhere wrote here lately. Waiting until %s to see that it has ended."
              .formatted(Times.format(first.expiresAt())));
    }
    while (status.isRunning(System.currentTimeMillis())) {
      if (!first.equals(status.heartbeat())) {
        throw alreadyRunning(warehouse, " from another machine or folder");
      }
      Thread.sleep(POLL_MILLIS);
      status = StreamStatus.read(warehouse);
    }
  }

  public static StreamRefusedException alreadyRunning(Warehouse warehouse, String where) {
    return new StreamRefusedException(
        "Another stream is writing the warehouse in %s%s. Only one may: stop it first."
            .formatted(warehouse.describe(), where));
  }
}
