package io.paylake.runtime;

import io.paylake.common.config.Config;
import java.net.ConnectException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stream's job, as Flink's REST API describes it.
 *
 * @param state Flink's word for it, such as RUNNING or RESTARTING, or PRIVATE if it will not tell
 *     this user
 * @param failure the root cause of its last restart, or empty
 */
public record JobHealth(String address, String state, String failure, List<Step> steps) {
  /** The state of an embedded stream, to anyone but its owner. */
  private static final String PRIVATE = "PRIVATE";

  private static final Logger LOG = LoggerFactory.getLogger(JobHealth.class);

  /**
   * A chain of operators.
   *
   * @param backPressured the share of time that its worst subtask waits for the next step
   * @param skew the bytes that its fullest subtask received, over the mean; 1 is even
   */
  public record Step(String name, double backPressured, double skew) {}

  /**
   * Returns null when no Flink with this warehouse's job answers at the address.
   *
   * @param token that of the last submission, if its job has not stopped cleanly
   */
  public static @Nullable JobHealth ask(
      Config config, String address, String warehouseId, @Nullable String token) {
    try (RemoteCluster cluster =
        RemoteCluster.impatient(
            address, RemoteCluster.secretPath(address, config, warehouseId), config)) {
      Optional<RemoteJob> job = cluster.find(warehouseId);
      if (job.isEmpty() && token != null) {
        job = cluster.findFailed(token);
      }
      return job.isEmpty() ? null : job.get().health(address);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } catch (Exception e) {
      LOG.info("Flink cannot be asked about the stream.", e);
      // To the owner, a Flink that refuses is another warehouse's, on the port of a stream that
      // died.
      return RemoteCluster.lackedSecret(e) && WebAddressFile.of(config, warehouseId).isAnothers()
          ? new JobHealth(address, PRIVATE, "", List.of())
          : null;
    }
  }

  /** Returns whether nothing listens at an address, as opposed to being slow to answer. */
  public static boolean isRefusedAt(Config config, String address) {
    try (RemoteCluster cluster = RemoteCluster.impatient(address, "", config)) {
      cluster.ping();
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (Exception e) {
      return ExceptionUtils.indexOfType(e, ConnectException.class) >= 0;
    }
  }

  public boolean hasFailed() {
    return state.equals("FAILED");
  }

  /** Returns the step that holds the others back, or null if none is held back. */
  public @Nullable Step bottleneck() {
    Step slowest = null;
    for (int index = 0; index + 1 < steps.size(); index++) {
      // The steps are in the order of the flow, so the cause follows the last that waits.
      if (steps.get(index).backPressured() > 0.5) {
        slowest = steps.get(index + 1);
      }
    }
    return slowest;
  }
}
