package io.paylake.warehouse.batch;

import io.paylake.warehouse.Warehouse;

/** The user's word that orders which use an id again are repeats, however many there are. */
public final class AcceptedRepeats {

  private static final String PROPERTY = BatchLock.STATE + "repeats-accepted";

  private AcceptedRepeats() {}

  public static boolean in(Warehouse warehouse) {
    return warehouse.corrections().property(PROPERTY) != null;
  }

  public static void record(Warehouse warehouse, BatchLock lock) {
    lock.newCommit(warehouse.corrections()).set(PROPERTY, "true").commit();
  }
}
