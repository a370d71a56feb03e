package io.paylake.ingest.evidence;

import io.paylake.common.Input;

/**
 * A partition that event time is going on without.
 *
 * @param outage whether the evidence now speaks against a lull
 */
public record SilentPartition(Input input, String name, long since, boolean outage) {}
