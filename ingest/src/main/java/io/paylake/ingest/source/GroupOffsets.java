package io.paylake.ingest.source;

import io.paylake.common.PaylakeException;
import io.paylake.ingest.kafka.KafkaTopics;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a reader's checkpointed offsets to the consumer group, which only lag tools read. The
 * task's thread notes them, and the fetcher's sends them.
 */
final class GroupOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);
  private static final String STALE =
      "The consumer group, which only lag tools read, is not up to date.";

  private final KafkaInput input;
  private final boolean wanted;
  private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> byCheckpoint =
      new TreeMap<>();
  private final AtomicBoolean due = new AtomicBoolean();
  private volatile Map<TopicPartition, OffsetAndMetadata> complete = Map.of();

  GroupOffsets(KafkaInput input) {
    this.input = input;
    this.wanted =
        !"false".equalsIgnoreCase(input.properties().getProperty("commit.offsets.on.checkpoint"));
  }

  void onSnapshot(long id, List<TopicSplit> splits) {
    byCheckpoint.put(
        id,
        splits.stream()
            .filter(split -> wanted && split.offset() >= 0)
            .collect(
                Collectors.toMap(
                    TopicSplit::partition, split -> new OffsetAndMetadata(split.offset()))));
  }

  void onComplete(long id) {
    complete = byCheckpoint.getOrDefault(id, complete);
    byCheckpoint.headMap(id, true).clear();
    due.set(!complete.isEmpty());
  }

  void commitIfDue(Consumer<?, ?> consumer) {
    if (due.getAndSet(false)) {
      consumer.commitAsync(
          complete,
          (offsets, failure) -> {
            if (failure != null) {
              LOG.info(STALE, failure);
            }
          });
    }
  }

  /** Waits for the answer, so that the group shows no lag after a stop. */
  void commitLast() {
    if (complete.isEmpty() || !byCheckpoint.isEmpty()) {
      return;
    }
    try (var topics = new KafkaTopics(input.kafka(), input.plan().block().label())) {
      topics.commit(input.properties().getProperty("group.id"), complete);
    } catch (PaylakeException e) {
      LOG.info(STALE, e);
    }
  }
}
