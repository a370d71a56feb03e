package io.paylake.warehouse.batch;

import io.paylake.common.Input;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;

/**
 * How many deferred updates finished runs have dropped or applied. It is a property of {@code
 * corrections}, since most of them change no hour and so have no row there.
 */
public record TakenUpdates(TypedTable<?> corrections) {

  private static final String PREFIX = BatchLock.STATE + "updates-taken.";

  public long of(Input input) {
    String text = corrections.property(PREFIX + input.label());
    return text == null ? 0 : Long.parseLong(text);
  }

  public void add(Input input, long updates, GuardedCommit commit) {
    commit.set(PREFIX + input.label(), Long.toString(of(input) + updates));
  }
}
