package io.paylake.diagnostics.status;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Progress;
import io.paylake.warehouse.table.ProgressRow;
import java.util.List;

/**
 * One input at the last commit.
 *
 * @param earlier the commit against which rates are measured; the last, if there is no other
 */
record InputStatus(ProgressRow latest, ProgressRow earlier, KafkaLag backlog) {

  Input input() {
    return progress().input();
  }

  Progress progress() {
    return latest.progress();
  }

  long spanMillis() {
    return latest.committedAt() - earlier.committedAt();
  }

  /** Returns what became of the rows of the recent span. */
  Counts recent() {
    return progress().counts().minus(earlier.progress().counts());
  }

  double rowsPerSecond() {
    return spanMillis() == 0 ? 0 : recent().read() * 1000.0 / spanMillis();
  }

  boolean finished() {
    return all(State.FINISHED);
  }

  boolean idle() {
    return all(State.IDLE);
  }

  private boolean all(State state) {
    return progress().partitions().stream()
        .allMatch(each -> each.state() == state || each.state() == State.UNASSIGNED);
  }

  List<PartitionStatus> partitions() {
    return progress().partitions().stream().map(each -> new PartitionStatus(this, each)).toList();
  }
}
