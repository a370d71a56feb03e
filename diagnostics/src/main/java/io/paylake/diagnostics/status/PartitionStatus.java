package io.paylake.diagnostics.status;

import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import org.jspecify.annotations.Nullable;

/** One partition, with what its input knows about it. */
record PartitionStatus(InputStatus input, PartitionProgress progress) {

  String name() {
    return progress.partition();
  }

  /** Returns whether event time waits for it. */
  boolean holds() {
    return progress.state() == State.ACTIVE
        || progress.state() == State.AHEAD
        || progress.state() == State.WAITING
        || progress.state() == State.UNREACHABLE;
  }

  /** Returns it as it stood at the start of the recent span. */
  PartitionProgress earlier() {
    return input.earlier().progress().partitions().stream()
        .filter(each -> each.partition().equals(name()))
        .findAny()
        .orElse(progress);
  }

  KafkaLag.@Nullable Unread unread() {
    return input.backlog().partitions().get(name());
  }
}
