package io.paylake.common;

import java.util.List;
import java.util.Map;

/**
 * One input at one commit of the stream: a row of {@code progress}.
 *
 * @param counts running totals since the epoch began
 * @param watermark this input's own watermark, or {@link Times#NONE}
 * @param joinWatermark the time up to which the join has closed, or {@link Times#NONE}
 * @param unusable the topics and files that have given no order or payment, with their numbers of
 *     rows. In a reader's report a number is of new rows, and zero says that one was usable.
 * @param arrivalDelay for this commit alone, records by source time minus event time; a key is a
 *     bucket's upper bound in milliseconds
 * @param disorder likewise, by distance behind the newest earlier record of the same partition
 */
public record Progress(
    Input input,
    Counts counts,
    long watermark,
    long joinWatermark,
    List<PartitionProgress> partitions,
    Map<String, Long> unusable,
    Map<Long, Long> arrivalDelay,
    Map<Long, Long> disorder) {}
