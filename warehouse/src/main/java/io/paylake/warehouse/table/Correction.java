package io.paylake.warehouse.table;

import io.paylake.common.Input;

/**
 * What one batch run did to one hour: a row of {@code corrections}.
 *
 * @param cleared whether the run lifted the seal's suspect flag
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
    boolean cleared) {

  public Changes changes(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }

  /**
   * The changes to one input, where late + queued + evicted = inserted + duplicates + conflicts +
   * superseded.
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
      long superseded) {
    public static final Changes NONE = new Changes(0, 0, 0, 0, 0, 0, 0);

    public long applied() {
      return late + queued;
    }
  }
}
