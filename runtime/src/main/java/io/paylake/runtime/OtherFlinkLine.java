package io.paylake.runtime;

import io.paylake.common.PaylakeException;

/** Only another Flink's client can submit to this cluster. Nothing has been changed yet. */
public final class OtherFlinkLine extends PaylakeException {
  OtherFlinkLine() {
    super("The cluster's Flink needs another client than this process has.");
  }
}
