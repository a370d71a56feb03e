package io.paylake.warehouse.batch;

import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.TypedTable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The hours behind the cursor that a run must judge again, kept in a property of {@code
 * corrections}.
 */
public final class OwedHours {
  private static final String PROPERTY = BatchLock.STATE + "owed-hours";

  private OwedHours() {}

  public static List<HourSpan> in(TypedTable<?> corrections) {
    String text = corrections.property(PROPERTY);
    return text == null ? List.of() : Stream.of(text.split(",", -1)).map(HourSpan::parse).toList();
  }

  public static void set(List<HourSpan> hours, GuardedCommit commit) {
    if (hours.isEmpty()) {
      commit.remove(PROPERTY);
    } else {
      commit.set(
          PROPERTY,
          hours.stream().map(HourSpan::toString).distinct().collect(Collectors.joining(",")));
    }
  }
}
