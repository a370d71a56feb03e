package io.paylake.warehouse.table;

import io.paylake.common.Input;
import org.jspecify.annotations.Nullable;

/**
 * What one batch run did to one hour: a row of {@code corrections}.
 *
 * @param cleared whether the run lifted the seal's suspect flag
 * @param repair what a repair adds to the row
 */
public record Correction(
    String runId,
    long writtenAt,
    long hour,
    Changes orders,
    Changes payments,
    long verdictsChanged,
    long ordersBefore,
    long paidBefore,
    long ordersAfter,
    long paidAfter,
    boolean cleared,
    Repaired repair) {

  /** Makes the row of a reconcile or a load. */
  public Correction(
      String runId,
      long writtenAt,
      long hour,
      Changes orders,
      Changes payments,
      long verdictsChanged,
      long ordersBefore,
      long paidBefore,
      long ordersAfter,
      long paidAfter,
      boolean cleared) {
    this(
        runId,
        writtenAt,
        hour,
        orders,
        payments,
        verdictsChanged,
        ordersBefore,
        paidBefore,
        ordersAfter,
        paidAfter,
        cleared,
        Repaired.NO);
  }

  /**
   * The columns of a repair.
   *
   * @param command restate, delete or erase
   * @param provisional whether the hour was not ready, so that a later reconcile takes it again
   * @param versions {@link #REREAD} or {@link #ESTIMATED}, if the run changed which of the two
   *     holds
   */
  public record Repaired(@Nullable String command, boolean provisional, @Nullable String versions) {
    public static final Repaired NO = new Repaired(null, false, null);

    /** The one command whose rows do not say that their hour was judged. */
    public static final String ERASE = "erase";

    public static final String REREAD = "reread";
    public static final String ESTIMATED = "estimated";
  }

  public Changes changes(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }

  /**
   * The changes to one input, where late + queued + evicted = inserted + duplicates + conflicts +
   * superseded + removed.
   *
   * @param late applied records that the stream had set aside
   * @param queued applied records from a load, from retried rejects, or deferred as updates
   */
  public record Changes(
      long late,
      long queued,
      long inserted,
      long evicted,
      long duplicates,
      long conflicts,
      long superseded,
      long removed) {
    public static final Changes NONE = new Changes(0, 0, 0, 0, 0, 0, 0, 0);

    public long applied() {
      return late + queued;
    }
  }
}
