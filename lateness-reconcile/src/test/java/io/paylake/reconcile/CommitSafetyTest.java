package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.warehouse.OtherEngine;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.BatchObstacles;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.table.Correction.Changes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three missed nights' work, which changes every table, meets crashes and other writers. */
@Tag("slow")
class CommitSafetyTest {
  private static final long SEALED = at("12:00") + 3 * Times.DAY;

  private final List<Fact> records = new ArrayList<>();
  private Lake lake;

  @BeforeEach
  void fill(@TempDir Path folder) {
    lake = new Lake(folder);
    store(
        order("unpaid", at("10:00")),
        order("repeat", at("09:00") + Times.DAY),
        order("last", SEALED - 60_000),
        order("unsealed", SEALED + 60_000));
    Fact[] late = {
      payment("unpaid", at("10:01")), order("repeat", at("15:00")), payment("last", SEALED - 1)
    };
    records.addAll(List.of(late));
    lake.late(late).seal(SEALED);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void nextRunCompletesOneThatDiedAfterAnyCommit(int commits) {
    assertThat(dieAfter(commits, lake::reconcile)).isNotNull();

    ReconcileReport report = lake.reconcile();

    assertThat(report.applied()).isEqualTo(3);
    assertThat(report.total(Input.ORDERS, Changes::evicted)).isOne();
    assertExact();
  }

  @Test
  void runThatDiedAfterItsLastCommitIsNotRepeated() {
    dieAfter(9, lake::reconcile);

    assertThat(lake.reconcile().hours()).isEmpty();
    assertExact();
  }

  @Test
  void recoveryCanItselfDie() {
    dieAfter(8, lake::reconcile);
    // Taking the lock over is 10 commits, shutting the dead run out 8, and the reversal comes last.
    for (int commits : new int[] {1, 4, 11, 18, 19, 20, 21}) {
      assertThat(dieAfter(commits, lake::reconcile)).isNotNull();
    }

    assertThat(lake.reconcile().applied()).isEqualTo(3);
    assertExact();
  }

  @Test
  void streamAppendsToTheSameDayWhileASecondRunIsRefused() {
    WatchedCatalog.interrupt(
        "orders",
        () -> {
          store(order("meanwhile", SEALED + 120_000));
          assertThatThrownBy(lake::reconcile).hasMessageContaining("Another batch run");
        },
        lake::reconcile);

    assertExact();
    assertThat(lake.orders()).map(row -> row.order().orderId()).containsOnlyOnce("meanwhile");
    List<Object> rows = lake.everything();
    lake.reconcile();
    assertThat(lake.everything()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void writeIntoSealedTimeFailsTheRunAndTheNextTakesItIn() {
    Runnable intruder = () -> store(order("intruder", at("10:30")));

    assertThatThrownBy(() -> WatchedCatalog.interrupt("orders", intruder, lake::reconcile))
        .hasMessageContaining("Something else changed sealed time in orders");
    lake.reconcile();

    assertExact();
  }

  @Test
  void runThatOutlivedItsLockCannotCommit() {
    Runnable takeOver =
        () -> {
          try (BatchLock lock =
              BatchLock.acquire(lake.warehouse, System.currentTimeMillis() + Times.HOUR)) {
            Rollback.recover(lake.warehouse, lock, Rollback.unfinished(lake.warehouse));
          }
        };

    assertThatThrownBy(() -> WatchedCatalog.interrupt("orders", takeOver, lake::reconcile))
        .hasMessageContaining("lost its lock");
    lake.reconcile();

    assertExact();
  }

  @Test
  void undoRestoresEveryTableButKeepsWhatTheStreamAdded() {
    List<Object> expected = new ArrayList<>(lake.everything());
    String run = lake.reconcile().runId();
    List<Object> reconciled = lake.everything();
    store(order("meanwhile", SEALED + 120_000));
    lake.everything().stream().filter(row -> !reconciled.contains(row)).forEach(expected::add);
    lake.seal(SEALED + Times.HOUR).reconcile();

    assertThat(dieAfter(12, () -> lake.reconciler().undo(run))).isNotNull();
    lake.reconciler().undo(run);

    assertThat(lake.everything()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lake.reconcile().applied()).isEqualTo(3);
    assertExact();
  }

  @Test
  void undoIsRefusedOnceTheSnapshotsHaveExpired() {
    String run = lake.reconcile().runId();
    var orders = lake.warehouse.orders().refresh().iceberg();
    orders.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    assertThatThrownBy(() -> lake.reconciler().undo(run)).hasMessageContaining("have expired");
    assertThatThrownBy(() -> lake.reconciler().undo("run-99")).hasMessageContaining("no run-99");
    assertExact();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 7, 8})
  void rollbackWithoutHistoryKeepsItsMarkUntilTheLossIsAccepted(int commits) throws IOException {
    dieAfter(commits, lake::reconcile);
    for (TableName name : Rollback.COMMIT_ORDER) {
      new OtherEngine(lake.warehouse.table(name)).hideHistory();
    }

    assertThatThrownBy(lake::reconcile)
        .hasMessageContainingAll(
            "run-1 did not finish, and cannot be rolled back", "--accept-loss");
    assertThat(Rollback.unfinished(lake.warehouse)).hasToString("run-1");

    lake.reconciler().acceptLoss(List::of);
    lake.reconcile();

    assertExact();
    assertThat(BatchObstacles.in(lake.warehouse, System.currentTimeMillis())).isEmpty();
  }

  @Test
  void runWhoseSnapshotIsGoneByItsCommitLeavesNothingToRollBack() {
    var listener =
        new Reconciler.Listener(
            report -> {},
            notice -> {},
            step -> {
              if (step.equals("committing")) {
                store(order("meanwhile", SEALED + 120_000));
                assertThatCode(new OtherEngine(lake.warehouse.orders())::hideHistory)
                    .doesNotThrowAnyException();
              }
            });

    assertThatThrownBy(
            () -> new Reconciler(BatchOptions.embedded(lake.config), listener).reconcile())
        .hasMessageContaining("Nothing was changed");

    assertThat(Rollback.unfinished(lake.warehouse)).isNull();
    assertThat(BatchObstacles.in(lake.warehouse, System.currentTimeMillis()))
        .singleElement()
        .asString()
        .contains("run-1, failed", "stop the stream meanwhile");
    lake.reconcile();
    assertExact();
  }

  @Test
  void rowsThatAnUndoPutBackOutliveIcebergsOwnExpiry() {
    List<Object> expected = lake.everything();
    lake.reconciler().undo(lake.reconcile().runId());

    for (TableName name : Rollback.COMMIT_ORDER) {
      lake.warehouse
          .table(name)
          .refresh()
          .iceberg()
          .expireSnapshots()
          .expireOlderThan(Long.MAX_VALUE)
          .commit();
    }

    assertThat(lake.everything()).containsExactlyInAnyOrderElementsOf(expected);
  }

  private void store(Fact... facts) {
    records.addAll(List.of(facts));
    lake.store(facts);
  }

  private void assertExact() {
    lake.assertHoldsTheAnswer(records, SEALED + Times.HOUR);
    assertThat(lake.pending()).isEmpty();
    assertThat(lake.rejects()).hasSize(1);
    assertThat(lake.warehouse.corrections().refresh().rows())
        .map(row -> row.hour())
        .doesNotHaveDuplicates();
  }

  /** Lets no commit through after the first few, as if the process had been killed there. */
  private static Throwable dieAfter(int commits, Runnable work) {
    var left = new AtomicInteger(commits);
    return catchThrowable(
        () ->
            WatchedCatalog.during(
                table -> {
                  if (left.decrementAndGet() < 0) {
                    throw new IllegalStateException("killed before a commit to " + table);
                  }
                },
                work));
  }
}
