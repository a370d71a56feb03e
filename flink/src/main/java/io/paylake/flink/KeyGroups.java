package io.paylake.flink;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** The key groups that one subtask owns, both ends included. */
public record KeyGroups(int first, int last) {
  public static KeyGroups of(TaskInfo task) {
    KeyGroupRange range =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
            task.getMaxNumberOfParallelSubtasks(),
            task.getNumberOfParallelSubtasks(),
            task.getIndexOfThisSubtask());
    return new KeyGroups(range.getStartKeyGroup(), range.getEndKeyGroup());
  }

  public static int groupOf(Object key, int maxParallelism) {
    return KeyGroupRangeAssignment.assignToKeyGroup(key, maxParallelism);
  }

  public boolean contains(int group) {
    return first <= group && group <= last;
  }

  public int count() {
    return last - first + 1;
  }
}
