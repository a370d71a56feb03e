package io.paylake.join.commit;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PerInput;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.StagedFiles;
import io.paylake.warehouse.stream.StreamCommit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PendingCommitsTest {
  private static final FreshStart FIRST =
      new FreshStart(
          "id",
          Map.of(),
          Map.of(),
          Map.of(),
          Times.NONE,
          Times.NONE,
          Long.MAX_VALUE,
          Times.NONE,
          List.of());

  private final List<StreamCommit> made = new ArrayList<>();
  private PendingCommits commits =
      new PendingCommits(Rules.DEFAULT, CommitterState.withoutCheckpoint(FIRST), FIRST);
  private long checkpoint;

  private void stage(int file) {
    commits.add(
        new SubtaskReport.Staged(new StagedFiles(TableName.ORDERS, new byte[] {(byte) file})));
  }

  private void closed(int subtask, String watermark) {
    var counted = new SubtaskReport.InputCounts(Counts.ZERO, at(watermark));
    commits.add(
        new SubtaskReport.Joined(
            subtask,
            PerInput.of(input -> counted),
            at(watermark),
            at("09:00"),
            List.of(),
            List.of()));
  }

  /** Commits one reader's progress, and returns the position from which a recovery would read. */
  private long oldestOpenAfter(String topicId, long position, String time) {
    var state = PartitionProgress.State.ACTIVE;
    var partition = new PartitionProgress("t-0", position, 0, at(time), at(time), state, topicId);
    var read =
        new Progress(
            Input.ORDERS, Counts.ZERO, 0, 0, List.of(partition), Map.of(), Map.of(), Map.of());
    commits.add(new SubtaskReport.Read(read, Times.NONE));
    closed(0, time);
    return commit().progress().get(0).partitions().get(0).oldestOpenPosition();
  }

  private StreamCommit commit() {
    commits.prepare(++checkpoint, "token");
    commits.commitUpTo(checkpoint, made::add);
    return made.get(made.size() - 1);
  }

  private void crashAndRestore(CommitterState state) {
    var codec = new CommitterStateCodec();
    commits = new PendingCommits(Rules.DEFAULT, codec.fromBytes(codec.toBytes(state)), FIRST);
  }

  private List<Integer> filesMade() {
    return made.stream().flatMap(c -> c.files().stream()).map(f -> (int) f.encoded()[0]).toList();
  }

  @Test
  void aFailedCheckpointIsCommittedWithTheNextAndALaterOneWaits() {
    for (int id = 1; id <= 3; id++) {
      stage(id);
      commits.prepare(id, "token");
    }

    commits.commitUpTo(2, made::add);

    assertThat(filesMade()).containsExactly(1, 2);
  }

  @Test
  void aRestoreCommitsWhatTheCheckpointHeldAndNothingAfter() {
    stage(1);
    commits.prepare(1, "token");
    stage(2);
    CommitterState saved = commits.prepare(2, "token");
    stage(3);

    crashAndRestore(saved);
    commits.commitUpTo(Long.MAX_VALUE, made::add);

    assertThat(filesMade()).containsExactly(1, 2);
    assertThat(made).extracting(commit -> commit.mark().sequence()).containsExactly(1L, 2L);
  }

  @Test
  void theSlowestSubtaskDecidesWhatIsSealed() {
    closed(0, "12:30");
    closed(1, "11:11:29");
    assertThat(commit().frontier()).isEqualTo(at("10:00"));

    closed(1, "11:11:30");
    assertThat(commit().frontier()).isEqualTo(at("11:00"));
  }

  @Test
  void theOldestOpenPositionPassesRecordsOnlyOnceTheyHaveClosed() {
    assertThat(oldestOpenAfter("a", 100, "10:00")).isZero();
    assertThat(oldestOpenAfter("a", 200, "10:11")).isZero();
    crashAndRestore(commits.prepare(++checkpoint, "token"));

    assertThat(oldestOpenAfter("a", 300, "10:13")).isEqualTo(100);
    assertThat(oldestOpenAfter("a", 400, "10:30")).isEqualTo(300);
  }

  @Test
  void positionsInAnEarlierTopicOfTheSameNameAreForgotten() {
    oldestOpenAfter("a", 100, "10:00");
    assertThat(oldestOpenAfter("a", 200, "10:20")).isEqualTo(100);

    assertThat(oldestOpenAfter("b", 500, "10:21")).isZero();
  }
}
