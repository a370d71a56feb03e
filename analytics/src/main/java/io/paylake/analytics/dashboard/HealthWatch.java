package io.paylake.analytics.dashboard;

import io.paylake.common.Times;
import io.paylake.warehouse.FollowedWarehouse;
import io.paylake.warehouse.Warehouse;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Diagnoses the pipeline on request, but seldom: that asks the brokers and lists the storage. */
final class HealthWatch {
  private static final long FRESH_MILLIS = 4 * Times.SECOND;
  private static final long LONGEST_REST_MILLIS = 30 * Times.SECOND;
  private static final int REST_FOR_EACH_UNIT_OF_WORK = 10;

  private final FollowedWarehouse warehouse;
  private final Function<Warehouse, PipelineHealth> diagnose;
  private @Nullable PipelineHealth last;
  private long lastWorkMillis;
  private long freshUntil;

  HealthWatch(FollowedWarehouse warehouse, Function<Warehouse, PipelineHealth> diagnose) {
    this.warehouse = warehouse;
    this.diagnose = diagnose;
  }

  synchronized PipelineHealth current() {
    long started = System.currentTimeMillis();
    if (last == null || started >= freshUntil) {
      last = diagnose.apply(warehouse.now());
      long ended = System.currentTimeMillis();
      // One slow diagnosis, such as the first, is no reason to rest.
      long work = Math.min(ended - started, lastWorkMillis);
      lastWorkMillis = ended - started;
      long rest = Math.min(work * REST_FOR_EACH_UNIT_OF_WORK, LONGEST_REST_MILLIS);
      freshUntil = ended + Math.max(FRESH_MILLIS, rest);
    }
    return last;
  }
}
