package io.paylake.warehouse.batch;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Times;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchLockTest {
  private static final long NOW = at("03:00");

  @TempDir Path folder;

  @Test
  void oneRunAtATimeIsAdmittedAndEachHasTheNextNumber() {
    try (var shop = new Shop(folder)) {
      try (var first = BatchLock.acquire(shop.warehouse(), NOW)) {
        assertThat(first.run()).hasToString("run-1");
        assertThatThrownBy(() -> BatchLock.acquire(shop.warehouse(), NOW + 4 * Times.MINUTE))
            .hasMessageContaining("Another batch run");
      }
      try (var second = BatchLock.acquire(shop.warehouse(), NOW)) {
        assertThat(second.run()).hasToString("run-2");
      }
    }
  }

  @Test
  void aRunWhoseLockLapsedCanNeitherCommitNorReleaseItsSuccessor() {
    try (var shop = new Shop(folder)) {
      var stalled = BatchLock.acquire(shop.warehouse(), NOW);
      long later = NOW + 6 * Times.MINUTE;
      try (var successor = BatchLock.acquire(shop.warehouse(), later)) {
        successor.newCommit(shop.warehouse().orders()).commit();

        assertThatThrownBy(() -> stalled.newCommit(shop.warehouse().orders()).commit())
            .hasMessageContaining("run-1 lost its lock to run-2");
        stalled.close();
        assertThatThrownBy(() -> BatchLock.acquire(shop.warehouse(), later))
            .hasMessageContaining("Another batch run");
      }
    }
  }
}
