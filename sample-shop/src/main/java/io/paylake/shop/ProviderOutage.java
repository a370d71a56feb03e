package io.paylake.shop;

import io.paylake.common.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The times {@code from <= t < until}, in which one of the shop's providers fails every attempt.
 */
public record ProviderOutage(String provider, long from, long until) {
  static final List<String> PROVIDERS = List.of("amber", "indigo", "violet");
  static final String FAILURE = "provider_unavailable";

  /** Longer traffic has its outage within this time, so that a live demo starts with it in view. */
  private static final long LONGEST_SPAN = 4 * Times.HOUR;

  /** Returns the outage of some traffic, or null if it has no providers. */
  public static @Nullable ProviderOutage in(Traffic traffic) {
    if (!traffic.hasProviders()) {
      return null;
    }
    long span = Math.min(traffic.durationMillis(), LONGEST_SPAN);
    return new ProviderOutage(
        PROVIDERS.get(Math.floorMod(traffic.seed(), PROVIDERS.size())),
        traffic.start() + span * 13 / 24,
        traffic.start() + span * 17 / 24);
  }

  boolean hits(@Nullable String attempted, long time) {
    return provider.equals(attempted) && time >= from && time < until;
  }
}
