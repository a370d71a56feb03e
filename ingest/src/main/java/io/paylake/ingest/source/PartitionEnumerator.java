package io.paylake.ingest.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Gives each of an input's partitions to one reader, once, and looks for new ones. */
final class PartitionEnumerator implements SplitEnumerator<TopicSplit, KnownPartitions> {
  private final KafkaInput input;
  private final SplitEnumeratorContext<TopicSplit> context;
  private final KnownPartitions known;

  PartitionEnumerator(
      KafkaInput input, SplitEnumeratorContext<TopicSplit> context, KnownPartitions known) {
    this.input = input;
    this.context = context;
    this.known = known.copy();
  }

  /** Only the first start goes by the configured one. What is found later is wholly unread. */
  @Override
  public void start() {
    if (known.starts().isEmpty()) {
      input.starts().forEach(this::add);
    }
    found(input.starts().keySet(), null);
    long interval = input.discoveryIntervalMillis();
    if (interval > 0) {
      context.callAsync(input::discover, this::found, interval, interval);
    }
  }

  private void found(Collection<TopicPartition> partitions, @Nullable Throwable failure) {
    if (failure != null) {
      throw ExceptionUtils.asRuntimeException(failure);
    }
    for (TopicPartition partition : partitions) {
      if (!known.starts().containsKey(partition)) {
        add(partition, TopicSplit.EARLIEST);
      }
    }
    assign();
  }

  private void add(TopicPartition partition, long offset) {
    known.starts().put(partition, offset);
    known.unassigned().add(partition);
  }

  private void assign() {
    Map<Integer, List<TopicSplit>> byReader = new HashMap<>();
    for (TopicPartition partition : List.copyOf(known.unassigned())) {
      int reader = readerOf(partition);
      if (context.registeredReaders().containsKey(reader)) {
        var split = new TopicSplit(partition, requireNonNull(known.starts().get(partition)), null);
        byReader.computeIfAbsent(reader, unused -> new ArrayList<>()).add(split);
        known.unassigned().remove(partition);
      }
    }
    if (!byReader.isEmpty()) {
      context.assignSplits(new SplitsAssignment<>(byReader));
    }
  }

  /** A topic's partitions go round the readers, from a first one that its name picks. */
  private int readerOf(TopicPartition partition) {
    long place = (long) partition.topic().hashCode() + partition.partition();
    return Math.floorMod(place, context.currentParallelism());
  }

  @Override
  public void addReader(int subtask) {
    assign();
  }

  /** Takes those that were assigned after the checkpoint to which a reader goes back. */
  @Override
  public void addSplitsBack(List<TopicSplit> splits, int subtask) {
    splits.forEach(split -> add(split.partition(), split.offset()));
    assign();
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public KnownPartitions snapshotState(long checkpointId) {
    return known.copy();
  }

  @Override
  public void close() {}
}
