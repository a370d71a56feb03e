package io.paylake.common;

/**
 * A failure that the user can act on. Its message gives the thing, the value and the next step, and
 * is shown without a stack trace.
 */
public class PaylakeException extends RuntimeException {
  public PaylakeException(String message) {
    super(message);
  }

  public PaylakeException(String message, Throwable cause) {
    super(message, cause);
  }
}
