package io.paylake.reconcile.job;

import io.paylake.common.Times;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The hours that a run reads, shared out among tasks. */
final class HourAssignment implements Serializable {
  static final int NONE = -1;

  private final List<TimeRanges> hoursByTask = new ArrayList<>();
  private final NavigableMap<Long, Integer> taskFrom = new TreeMap<>();

  /** Cuts hours into consecutive shares with about the same number of rows. */
  void add(TimeRanges hours, Map<Long, Long> rowsByHour, Sizing sizing) {
    long total = hours.hours().map(hour -> rowsByHour.getOrDefault(hour, 0L)).sum();
    int count = sizing.hourTasksFor(total);
    long before = 0;
    long current = NONE;
    for (long hour : hours.hours().toArray()) {
      long rows = rowsByHour.getOrDefault(hour, 0L);
      long share = (before + rows / 2) * count / (total + 1);
      if (share != current) {
        current = share;
        hoursByTask.add(new TimeRanges());
      }
      if (taskOf(hour - Times.HOUR) != hoursByTask.size() - 1) {
        taskFrom.put(hour, hoursByTask.size() - 1);
      }
      hoursByTask.get(hoursByTask.size() - 1).addHourOf(hour);
      before += rows;
    }
  }

  int tasks() {
    return hoursByTask.size();
  }

  TimeRanges hours(int task) {
    return hoursByTask.get(task);
  }

  /** Returns the task that holds a time, or {@link #NONE}. */
  int taskOf(long time) {
    Map.Entry<Long, Integer> candidate = taskFrom.floorEntry(time);
    return candidate != null && hoursByTask.get(candidate.getValue()).contains(time)
        ? candidate.getValue()
        : NONE;
  }
}
