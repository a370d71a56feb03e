package io.paylake.warehouse.stream;

import java.io.Serializable;
import java.util.UUID;

/**
 * One submission of the streaming job, through all of its restarts inside Flink.
 *
 * @param token written to each table at the start; a commit needs it to be still there
 * @param place with {@code webAddress}, what the {@link Lease} says
 */
public record Submission(String token, String place, String webAddress, long leaseMillis)
    implements Serializable {

  private static final long LEASE_MARGIN_MILLIS = 10_000;

  public static Submission of(String place, String webAddress, long commitIntervalMillis) {
    long leaseMillis = 2 * commitIntervalMillis + LEASE_MARGIN_MILLIS;
    return new Submission(UUID.randomUUID().toString(), place, webAddress, leaseMillis);
  }

  Lease leaseFrom(long now) {
    return new Lease(place, webAddress, now + leaseMillis);
  }
}
