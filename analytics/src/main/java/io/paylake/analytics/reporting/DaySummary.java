package io.paylake.analytics.reporting;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a day's report says, in any format.
 *
 * @param weekBefore null if no order is stored for it
 * @param payingUsers null if the orders name no user
 * @param by the dimension that was asked for
 * @param notes what a reader must know so as not to misread the figures
 */
record DaySummary(
    ZoneId zone,
    long windowMillis,
    DayFigures figures,
    @Nullable DayFigures weekBefore,
    @Nullable Long payingUsers,
    FailureCodes failures,
    @Nullable String by,
    List<String> notes) {

  LocalTime clock(long time) {
    return Instant.ofEpochMilli(time).atZone(zone).toLocalTime();
  }
}
