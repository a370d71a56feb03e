package io.paylake.warehouse.stream;

import io.paylake.warehouse.GuardedCommit;
import java.io.Serializable;
import java.util.UUID;

/**
 * One submission of the streaming job, through all of its restarts inside Flink.
 *
 * @param token written to each table at the start; a commit needs it to be still there
 * @param lockId the file lock that an embedded run holds, or an id that stands for the cluster
 */
public record Submission(String token, String lockId, String webAddress, long heartbeatMillis)
    implements Serializable {

  private static final long HEARTBEAT_MARGIN_MILLIS = 10_000;

  public static Submission of(String lockId, String webAddress, long commitIntervalMillis) {
    long heartbeatMillis = 2 * commitIntervalMillis + HEARTBEAT_MARGIN_MILLIS;
    return new Submission(UUID.randomUUID().toString(), lockId, webAddress, heartbeatMillis);
  }

  /** Stands for a repair, which commits in the stream's place. */
  static Submission withoutHeartbeat() {
    return new Submission(UUID.randomUUID().toString(), "", "", 0);
  }

  GuardedCommit addHeartbeat(GuardedCommit commit, long now) {
    return lockId.isEmpty()
        ? commit.remove(StreamHeartbeat.PROPERTY)
        : commit.set(
            StreamHeartbeat.PROPERTY,
            new StreamHeartbeat(lockId, webAddress, now + heartbeatMillis).toString());
  }
}
