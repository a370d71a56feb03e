package io.paylake.warehouse;

import io.paylake.warehouse.stream.CommitMark;
import java.util.List;
import org.apache.iceberg.Table;

/**
 * What a warehouse that {@code copy} made knows of where it came from. These are properties of
 * {@code seals}.
 */
public final class CopyOrigin {
  /** The ids of the warehouse that was copied, and of those that it was a copy of. */
  static final String IDS = "paylake.copy.of";

  /** Present if the copy has no savepoint: the stream's newest commit that it holds. */
  static final String WITHOUT_STATE_AT = "paylake.copy.without-state-at";

  private CopyOrigin() {}

  /** Returns the warehouses whose state the stream may restore here, the nearest first. */
  public static List<String> idsOf(Table seals) {
    String ids = seals.properties().get(IDS);
    return ids == null ? List.of() : List.of(ids.split(" "));
  }

  /**
   * Returns whether the stream is to start from the tables alone, since it was copied without state
   * and has not run since.
   */
  public static boolean lacksState(Warehouse warehouse, CommitMark last) {
    return last.toString().equals(warehouse.seals().property(WITHOUT_STATE_AT));
  }
}
