package io.paylake.join.interval;

import io.paylake.common.SourcePosition;

/**
 * How a payment came that was more than {@code allowed-lateness} behind the watermark. Its order
 * may have closed, so unless it counts for an open one it goes to {@code late_records}.
 */
record LateArrival(long watermark, SourcePosition position) {}
