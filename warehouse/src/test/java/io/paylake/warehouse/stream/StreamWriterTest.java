package io.paylake.warehouse.stream;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.Seal;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamWriterTest {
  @TempDir Path folder;
  private Config config;
  private Warehouse warehouse;
  private StreamWriter writer;

  /** How a catalog fails a commit. */
  enum Fault {
    DOWN,
    APPLIED_BUT_TIMED_OUT,
    APPLIED_BUT_UNKNOWN,
    /** As when a client sends the commit again after a lost answer, and meets its own change. */
    APPLIED_BUT_CALLED_A_CONFLICT;

    void strike(Runnable commit) {
      if (this != DOWN) {
        commit.run();
      }
      var timeout = new IllegalStateException("timed out");
      throw switch (this) {
        case DOWN, APPLIED_BUT_TIMED_OUT -> timeout;
        case APPLIED_BUT_UNKNOWN -> new CommitStateUnknownException(timeout);
        case APPLIED_BUT_CALLED_A_CONFLICT -> new CommitFailedException("conflict");
      };
    }
  }

  @BeforeEach
  void startAStream() {
    String yaml =
        """
        orders: {files: orders.csv}
        payments: {files: payments.csv}
        warehouse:
          path: tables
          catalog: {catalog-impl: %s, uri: 'jdbc:sqlite:%s/catalog.db', warehouse: '%2$s/tables'}
        """
            .formatted(FaultyCatalog.class.getName(), folder);
    config = Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());
    warehouse = Warehouse.openForWriting(config);
    writer = start(plan().lineage());
  }

  @AfterEach
  void close() {
    FaultyCatalog.mend();
    warehouse.close();
  }

  private FreshStart plan() {
    return FreshStart.plan(warehouse, StreamStatus.read(warehouse));
  }

  private StreamWriter start(CommitLineage lineage) {
    var started = new StreamWriter(warehouse, Submission.of("here", "none", 1000), Times.NONE);
    started.claim(lineage);
    return started;
  }

  private CommitLineage state(StreamCommit committed, StreamCommit... pending) {
    CommitMark mark = committed == null ? null : committed.mark();
    return new CommitLineage(
        StreamStatus.idOf(warehouse), "earlier", mark, List.of(pending), Map.of());
  }

  private StreamCommit commit(long sequence) {
    StreamCommit commit = Commits.prepare(warehouse, sequence);
    writer.commit(commit, at("12:00"));
    return commit;
  }

  private List<Integer> rowCounts() {
    return StreamTable.ALL.stream()
        .map(name -> warehouse.table(name).refresh().rows().size())
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void eachRowAndSealIsThereOnceThoughEveryTableFailsOnce(Fault fault) {
    commit(1);
    StreamCommit commit = Commits.prepare(warehouse, 2);
    Set<String> struck = new HashSet<>();
    FaultyCatalog.onCommit(
        (table, apply) -> {
          if (struck.add(table)) {
            fault.strike(apply);
          }
          apply.run();
        });

    for (int attempt = 0; attempt < StreamTable.ALL.size() + 1; attempt++) {
      Throwable failure = catchThrowable(() -> writer.commit(commit, at("12:00")));
      assertThat(failure instanceof StreamRefusedException).as("refused: %s", failure).isFalse();
      if (warehouse.frontier().read() == at("13:00")) {
        assertThat(rowCounts()).as("a seal comes last").containsExactly(2, 2, 2, 2, 2, 2, 2, 4, 4);
      }
    }

    assertThat(struck).hasSameSizeAs(StreamTable.ALL);
    assertThat(rowCounts()).containsExactly(2, 2, 2, 2, 2, 2, 2, 4, 4);
  }

  @Test
  void aJobKilledBeforeAnyTableIsFinishedByTheNext() {
    StreamCommit commit = Commits.prepare(warehouse, 1);

    for (TableName next : StreamTable.ALL) {
      failAt(next, commit);
      writer = start(state(null, commit));
    }
    writer.commit(commit, at("12:00"));

    assertThat(rowCounts()).containsExactly(1, 1, 1, 1, 1, 1, 1, 2, 2);
    assertThat(warehouse.seals().rows())
        .extracting(Seal::hour)
        .as("the hour with an order, and the empty one")
        .containsExactlyInAnyOrder(at("09:00"), at("10:00"));
  }

  private void failAt(TableName failing, StreamCommit commit) {
    FaultyCatalog.onCommit(
        (table, apply) -> {
          // The first commit announces itself in seals before it writes any table.
          boolean announced = warehouse.seals().property(Frontier.STREAM_ID) != null;
          if (announced && table.equals(failing.label())) {
            Fault.DOWN.strike(apply);
          }
          apply.run();
        });
    assertThatThrownBy(() -> writer.commit(commit, at("12:00"))).hasMessage("timed out");
    FaultyCatalog.mend();
  }

  @Test
  void aReplacedJobCommitsNothingEvenIfItWasAboutTo() {
    StreamCommit first = commit(1);
    StreamCommit stale = Commits.prepare(warehouse, 2);
    FaultyCatalog.onCommit(
        (table, apply) -> {
          FaultyCatalog.mend();
          try (Warehouse elsewhere = Warehouse.open(config)) {
            new StreamWriter(elsewhere, Submission.of("there", "none", 1000), Times.NONE)
                .claim(state(null, first));
          }
          apply.run();
        });

    assertThatThrownBy(() -> writer.commit(stale, at("12:00")))
        .isInstanceOf(StreamRefusedException.class)
        .hasMessageContaining("taken over");
    assertThat(rowCounts()).containsExactly(1, 1, 1, 1, 1, 1, 1, 2, 2);
  }

  @Test
  void aReplacedJobCannotTakeTheWarehouseBackWhenFlinkRestartsIt() {
    var submission = Submission.of("here", "none", 1000);
    writer = new StreamWriter(warehouse, submission, Times.NONE);
    writer.claim(plan().lineage());
    StreamCommit first = commit(1);
    start(state(null, first));

    String id = StreamStatus.idOf(warehouse);
    var own = new CommitLineage(id, submission.token(), null, List.of(first), Map.of());
    assertThatThrownBy(() -> writer.claim(own)).hasMessageContaining("taken over");
  }

  @Test
  void stateThatWouldSkipOrDoubleIsRefusedAndShutsNobodyOut() {
    StreamCommit first = commit(1);
    StreamCommit second = commit(2);
    StreamCommit third = Commits.prepare(warehouse, 3);
    StreamCommit rival = Commits.prepare(warehouse, 2);
    StreamCommit gone = Commits.prepare(warehouse, 3);
    var payments = warehouse.payments();
    payments.iceberg().io().deleteFile(gone.filesOf(payments).get(0).location());

    Map.of(
            state(null, first), "would be doubled",
            state(third, Commits.prepare(warehouse, 4)), "would be skipped",
            state(first, rival), "came from another state",
            state(second, gone), "which is gone")
        .forEach(
            (state, reason) ->
                assertThatThrownBy(() -> start(state))
                    .isInstanceOf(StreamRefusedException.class)
                    .hasMessageContainingAll(reason, "--recover"));

    writer.commit(third, at("12:00"));
    assertThat(rowCounts()).containsExactly(3, 3, 3, 3, 3, 3, 3, 6, 6);
  }

  @Test
  void aRecoveryCarriesTheRowsOfAHalfMadeCommitIntoItsCounts() {
    commit(1);
    failAt(TableName.REJECTS, Commits.prepare(warehouse, 2));

    FreshStart recovery = plan();

    assertThat(recovery.epoch()).isEqualTo(2);
    assertThat(recovery.sequence()).isEqualTo(2);
    assertThat(recovery.carried())
        .containsEntry(Input.ORDERS, new Counts(2, 1, 1, 0, 0, 0, 0))
        .containsEntry(Input.PAYMENTS, new Counts(2, 2, 0, 0, 0, 0, 0));
  }

  @Test
  void aRecoveryCarriesThePaymentsOfACommitWhoseFailedAttemptsWereNotStored() {
    commit(1);
    failAt(TableName.FAILED_PAYMENTS, Commits.prepare(warehouse, 2));

    assertThat(plan().carried()).containsEntry(Input.PAYMENTS, new Counts(1, 1, 0, 0, 0, 0, 0));
  }

  @Test
  void aRecoveryKnowsTheFlagsAndTheFirstHourOfSealsThatWereNotMade() {
    failAt(TableName.SEALS, Commits.prepare(warehouse, 1));

    FreshStart recovery = plan();

    assertThat(recovery.flags()).containsExactly(Commits.GAP);
    assertThat(recovery.earliestTime()).isEqualTo(at("09:00"));
  }

  @Test
  void aRecoveryIsRefusedIfTheJobTakenForDeadFinishesItsCommitMeanwhile() {
    StreamCommit commit = Commits.prepare(warehouse, 1);
    failAt(TableName.PAYMENTS, commit);
    FreshStart recovery = plan();

    writer.commit(commit, at("12:00"));

    assertThatThrownBy(() -> start(recovery.lineage())).hasMessageContaining("during the start");
  }
}
