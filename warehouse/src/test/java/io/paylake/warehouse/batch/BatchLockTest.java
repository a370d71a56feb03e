package io.paylake.warehouse.batch;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.Warehouse;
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

  @Test
  void aFailureIsAnObstacleWithoutItsSecretsUntilARunSucceeds() {
    try (var shop = new Shop(folder)) {
      try (var lock = BatchLock.acquire(shop.warehouse(), NOW)) {
        lock.failed(new PaylakeException("db://ann:hunter2@host/x?password=hunter2 is down."));
      }
      assertThat(BatchObstacles.in(shop.warehouse(), NOW))
          .singleElement()
          .asString()
          .contains("run-1, failed", "is down")
          .doesNotContain("hunter2");
      try (var lock = BatchLock.acquire(shop.warehouse(), NOW)) {
        lock.succeeded();
      }
      assertThat(BatchObstacles.in(shop.warehouse(), NOW)).isEmpty();
    }
  }

  @Test
  void anUnfinishedRunIsAnObstacleOnlyOnceItsLockHasLapsed() {
    try (var shop = new Shop(folder);
        var lock = BatchLock.acquire(shop.warehouse(), NOW)) {
      Rollback.mark(shop.warehouse(), lock, HourSpan.ALL);

      assertThat(BatchObstacles.in(shop.warehouse(), NOW)).isEmpty();
      assertThat(BatchObstacles.in(shop.warehouse(), NOW + Times.HOUR))
          .singleElement()
          .asString()
          .contains("run-1 died between its commits");
    }
  }

  @Test
  void metadataThatCannotBeReadIsAnObstacleAndNoError() {
    try (var shop = new Shop(folder)) {
      var progress = shop.progress().warehouse().progress().iceberg();
      progress.io().deleteFile(progress.currentSnapshot().manifestListLocation());

      try (Warehouse fresh = Warehouse.open(shop.config())) {
        assertThat(BatchObstacles.in(fresh, NOW))
            .singleElement()
            .asString()
            .contains("metadata cannot be read");
      }
    }
  }
}
