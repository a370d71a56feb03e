package io.paylake.reconcile;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.ingest.keys.SharedOrderIds;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.AcceptedRepeats;
import java.util.Optional;

/** Stops a batch run that would reject many orders because the id does not tell them apart. */
record OrderIdGuard(Config config, Warehouse warehouse) {

  private static final int SOURCE_ROWS = 5_000_000;

  /** The run was refused, and has corrected nothing. */
  static final class Refusal extends PaylakeException {
    Refusal(String cause) {
      super(
          cause
              + " This batch run has changed nothing. Once the id is mended, \"paylake restate\" reads the stored rows again."
              + " If these really are repeats, run reconcile or load with --accept-repeats.");
    }
  }

  /** Takes the number of orders that recur at another time, and the number of those that stand. */
  void require(long recurring, long standing) {
    if (!SharedOrderIds.areTooMany(recurring, recurring + standing)
        || AcceptedRepeats.in(warehouse)) {
      return;
    }
    Optional<SharedOrderIds> source = sampleSource();
    Optional<String> fault = source.flatMap(SharedOrderIds::fault);
    if (fault.isPresent()) {
      throw new Refusal(fault.get());
    }
    if (recurring >= SharedOrderIds.TOO_MANY_TO_TRUST
        && source.filter(SharedOrderIds::anyRecur).isEmpty()) {
      throw new Refusal(
          ("%,d of %,d orders have the id of another order, placed at another time. If they are of different"
                  + " shops, make orders.fields.id and payments.fields.order lists that name the shop too.")
              .formatted(recurring, recurring + standing));
    }
  }

  private Optional<SharedOrderIds> sampleSource() {
    try {
      return Optional.of(SharedOrderIds.in(config, SOURCE_ROWS));
    } catch (PaylakeException unreadable) {
      return Optional.empty();
    }
  }
}
