package io.paylake.reconcile.plan;

import io.paylake.common.Times;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The hours that a run reads, shared out among tasks. Each task's share is a slice. */
public final class Slices implements Serializable {
  public static final int NONE = -1;

  private final List<TimeRanges> slices = new ArrayList<>();
  private final NavigableMap<Long, Integer> sliceFrom = new TreeMap<>();

  /** Cuts hours into consecutive slices with about the same number of rows. */
  void add(TimeRanges hours, Map<Long, Long> rowsByHour, Sizing sizing) {
    long total = hours.hours().map(hour -> rowsByHour.getOrDefault(hour, 0L)).sum();
    int count = sizing.slicesFor(total);
    long before = 0;
    long current = NONE;
    for (long hour : hours.hours().toArray()) {
      long rows = rowsByHour.getOrDefault(hour, 0L);
      long share = (before + rows / 2) * count / (total + 1);
      if (share != current) {
        current = share;
        slices.add(new TimeRanges());
      }
      if (sliceOf(hour - Times.HOUR) != slices.size() - 1) {
        sliceFrom.put(hour, slices.size() - 1);
      }
      slices.get(slices.size() - 1).addHourOf(hour);
      before += rows;
    }
  }

  public int count() {
    return slices.size();
  }

  public TimeRanges hours(int slice) {
    return slices.get(slice);
  }

  /** Returns the slice that holds a time, or {@link #NONE}. */
  public int sliceOf(long time) {
    Map.Entry<Long, Integer> candidate = sliceFrom.floorEntry(time);
    return candidate != null && slices.get(candidate.getValue()).contains(time)
        ? candidate.getValue()
        : NONE;
  }
}
