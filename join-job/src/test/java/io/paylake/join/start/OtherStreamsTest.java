package io.paylake.join.start;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Times;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.stream.StreamHeartbeat;
import io.paylake.warehouse.stream.StreamRefusedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherStreamsTest {
  @TempDir Path folder;

  @Test
  void aStreamThatCommitsWhileWeWaitIsLeftAlone() {
    try (var shop = new Shop(folder)) {
      shop.heartbeat(heartbeat("elsewhere", Times.HOUR));

      assertThatThrownBy(
              () ->
                  OtherStreams.awaitEnd(
                      shop.warehouse(),
                      "here",
                      waiting -> shop.heartbeat(heartbeat("elsewhere", 2 * Times.HOUR))))
          .isInstanceOf(StreamRefusedException.class)
          .hasMessageContaining("Another stream is writing");
    }
  }

  @Test
  void neitherALapsedHeartbeatNorOneUnderOurOwnLockIsWaitedFor() throws InterruptedException {
    List<String> notices = new ArrayList<>();
    try (var shop = new Shop(folder)) {
      shop.heartbeat(heartbeat("elsewhere", -1));
      OtherStreams.awaitEnd(shop.warehouse(), "here", notices::add);
      shop.heartbeat(heartbeat("here", Times.MINUTE));
      OtherStreams.awaitEnd(shop.warehouse(), "here", notices::add);
    }

    assertThat(notices).isEmpty();
  }

  private static StreamHeartbeat heartbeat(String lockId, long expiresIn) {
    return new StreamHeartbeat(lockId, "http://localhost", System.currentTimeMillis() + expiresIn);
  }
}
