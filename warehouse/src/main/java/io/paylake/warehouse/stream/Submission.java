package io.paylake.warehouse.stream;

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

  StreamHeartbeat heartbeatAt(long now) {
    return new StreamHeartbeat(lockId, webAddress, now + heartbeatMillis);
  }
}
