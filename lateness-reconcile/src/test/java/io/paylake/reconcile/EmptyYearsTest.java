package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.warehouse.table.Correction;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One record lies years before the others, and a run's cost follows the hours that have data. */
@Tag("slow")
class EmptyYearsTest {
  private static final long STRAY = Instant.parse("2000-01-01T05:00:00Z").toEpochMilli();

  @TempDir Path folder;

  @Test
  void aRangeFromThatYearJudgesOnlyTheHoursWithASealOrARow() {
    try (var lake = new Lake(folder)) {
      lake.store(order("a", at("09:00"))).late(order("stray", STRAY)).seal(at("11:00"));
      assertThat(lake.reconcile().hours())
          .map(Correction::hour)
          .containsExactly(STRAY, at("08:00"), at("09:00"), at("10:00"));

      var again =
          new ReconcileRequest(false, STRAY - Times.DAY, Long.MAX_VALUE, false, false, false);

      assertThat(lake.reconciler().reconcile(again).hours())
          .map(Correction::hour)
          .containsExactly(STRAY, at("08:00"), at("09:00"), at("10:00"));
    }
  }

  @Test
  void aFirstRunSkipsTheYearsAfterAStoredStray() {
    try (var lake = new Lake(folder)) {
      List<Fact> records =
          List.of(order("stray", STRAY), order("a", at("09:00")), payment("stray", STRAY + 1));
      lake.store(records.get(0), records.get(1)).late(records.get(2)).seal(at("11:00"));

      assertThat(lake.reconcile().hours())
          .map(Correction::hour)
          .containsExactly(STRAY, at("08:00"), at("09:00"), at("10:00"));
      lake.assertHoldsTheAnswer(records, at("11:00"));
    }
  }
}
