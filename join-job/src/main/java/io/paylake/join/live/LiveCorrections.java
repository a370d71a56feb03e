package io.paylake.join.live;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import java.io.PrintWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the live feed, if there is one, up to date before and after a batch run. */
public final class LiveCorrections {
  private static final Logger LOG = LoggerFactory.getLogger(LiveCorrections.class);

  private LiveCorrections() {}

  /**
   * Publishes what earlier runs left unpublished, before the next run expires the snapshots that
   * this needs. A feed that is down does not keep the tables from being corrected.
   */
  public static void catchUp(Config config) {
    try {
      Corrections.publish(config);
    } catch (PaylakeException e) {
      LOG.info("Earlier runs are still unpublished.", e);
    }
  }

  public static void publish(Config config, PrintWriter err) {
    try {
      int hours = Corrections.publish(config);
      if (hours > 0) {
        err.printf("Published %,d %s to the live feed.%n", hours, hours == 1 ? "hour" : "hours");
      }
    } catch (PaylakeException e) {
      throw new PaylakeException(
          "%s%nThe tables are corrected. The next reconcile publishes what the live feed lacks."
              .formatted(e.getMessage()),
          e);
    }
  }
}
