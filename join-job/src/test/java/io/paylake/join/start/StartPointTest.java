package io.paylake.join.start;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Input;
import io.paylake.ingest.time.RunMode;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.batch.StreamHold;
import io.paylake.warehouse.stream.StreamRefusedException;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartPointTest {
  private static final RunOptions PLAIN = RunOptions.of(RunMode.LIVE);
  private static final RunOptions RECOVER = new RunOptions(RunMode.LIVE, true, false, null, true);

  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void open() {
    shop = new Shop(folder);
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void anEmptyWarehouseStartsWithNoState() throws IOException {
    StartPoint start = choose(PLAIN);

    assertThat(start.restoreFrom()).isNull();
    assertThat(start.folder()).endsWith(StreamStatus.idOf(shop.warehouse()) + "/epoch-1");
  }

  @Test
  void commitsWhoseCheckpointIsLostAreRefused() {
    shop.store(order("o1", at("10:00"))).progress();

    assertThatThrownBy(() -> choose(PLAIN))
        .isInstanceOf(StreamRefusedException.class)
        .hasMessageContainingAll("no checkpoint that fits", "--recover");
  }

  @Test
  void aDamagedCheckpointIsNamedInTheRefusal() throws IOException {
    Path checkpoint = checkpointIn(choose(PLAIN));
    shop.store(order("o1", at("10:00"))).progress();

    assertThatThrownBy(() -> choose(PLAIN))
        .hasMessageContaining(checkpoint + " was passed over: it cannot be read");
  }

  @Test
  void aRecoveryBeginsANewEpochAndNeverBehindTheSeals() throws IOException {
    Path checkpoint = checkpointIn(choose(PLAIN));
    shop.store(order("o1", at("10:00"))).progress().seal(at("10:00"), at("10:00"));

    StartPoint start = choose(RECOVER);

    assertThat(start.restoreFrom()).isNull();
    assertThat(start.folder()).endsWith("/epoch-2");
    assertThat(start.clock().watermark()).isEqualTo(at("11:11:30"));
    assertThat(start.outdated())
        .singleElement()
        .asString()
        .endsWith(checkpoint.getParent().toString());
  }

  @Test
  void aSavepointThatTheUserNamesIsNeverPassedOver() throws IOException {
    var options =
        new RunOptions(RunMode.LIVE, true, false, checkpointIn(choose(PLAIN)).toString(), true);

    assertThatThrownBy(() -> choose(options))
        .isInstanceOf(StreamRefusedException.class)
        .hasMessageContaining("cannot be restored");
  }

  @Test
  void aRunThatRejectedEverythingMayStartOver() throws IOException {
    shop.reject(Input.ORDERS).progress();

    assertThat(choose(PLAIN).restoreFrom()).isNull();
  }

  @Test
  void aRepairKeepsTheStreamFromStartingUntilItEndsOrIsRolledBack() throws IOException {
    Warehouse warehouse = shop.warehouse();
    long planned = choose(PLAIN).lastHold();
    try (BatchLock lock = BatchLock.acquire(warehouse, System.currentTimeMillis())) {
      StreamHold.take(warehouse, lock);
      assertThatThrownBy(() -> choose(PLAIN)).hasMessageContaining("run-1 is repairing");
      lock.newCommit(warehouse.corrections()).set(Rollback.UNFINISHED, "run-1").commit();
    }
    assertThatThrownBy(() -> choose(PLAIN)).hasMessageContaining("run-1 did not finish");

    try (BatchLock lock = BatchLock.acquire(warehouse, System.currentTimeMillis())) {
      Rollback.recover(warehouse, lock, new RunId(1));
      assertThat(choose(PLAIN).lastHold()).isOne();
    }
    assertThatThrownBy(() -> StreamHold.requireNoneSince(planned, warehouse))
        .hasMessageContaining("while the stream was starting");
  }

  private StartPoint choose(RunOptions options) throws IOException {
    return StartPoint.choose(
        shop.config(), shop.warehouse(), StreamStatus.read(shop.warehouse()), options);
  }

  /** Leaves a checkpoint whose metadata is not Flink's. */
  private static Path checkpointIn(StartPoint start) throws IOException {
    Path checkpoint = Path.of(start.folder().replaceFirst("^file:", ""), "job", "chk-1");
    Files.writeString(Files.createDirectories(checkpoint).resolve("_metadata"), "cut off");
    return checkpoint;
  }
}
