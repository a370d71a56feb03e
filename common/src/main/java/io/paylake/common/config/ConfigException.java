package io.paylake.common.config;

import io.paylake.common.PaylakeException;

/** Wrong usage or configuration: running again unchanged cannot help. */
public final class ConfigException extends PaylakeException {
  public ConfigException(String message) {
    super(message);
  }

  public ConfigException(String message, Throwable cause) {
    super(message, cause);
  }
}
