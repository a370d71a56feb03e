package io.paylake.warehouse.stream;

import io.paylake.common.PaylakeException;

/** Going on would skip, double or mix rows, and trying again cannot change that. */
public final class StreamRefusedException extends PaylakeException {
  public StreamRefusedException(String message) {
    super(message);
  }
}
