package io.paylake.ingest.source;

import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.time.PartitionClock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps asking the brokers where a reader's partitions end, on a thread of its own. */
final class EndOffsetPoller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EndOffsetPoller.class);
  private static final int TIMEOUT_MILLIS = 2_000;

  private final KafkaInput input;
  private final Set<TopicPartition> partitions = ConcurrentHashMap.newKeySet();
  private final Map<TopicPartition, End> ends = new ConcurrentHashMap<>();
  private final Thread thread = new Thread(this::run, "paylake-end-probe");
  private volatile @Nullable RuntimeException failure;
  private long allAnsweredAt = System.currentTimeMillis();
  private boolean warned;

  record End(long offset, long askedAt) {}

  EndOffsetPoller(KafkaInput input) {
    this.input = input;
    thread.setDaemon(true);
  }

  void watch(TopicPartition partition) {
    if (partitions.add(partition) && partitions.size() == 1) {
      thread.start();
    }
  }

  /** Returns the newest answer for a partition, if there has been one. */
  @Nullable End latest(TopicPartition partition) {
    RuntimeException failed = failure;
    if (failed != null) {
      throw failed;
    }
    return ends.get(partition);
  }

  private void run() {
    try {
      Thread.sleep(input.plan().pollIntervalMillis());
      try (var topics = new KafkaTopics(input.kafka(), input.plan().block().label())) {
        while (true) {
          ask(topics);
          Thread.sleep(input.plan().pollIntervalMillis());
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  private void ask(KafkaTopics topics) throws InterruptedException {
    List<TopicPartition> asked = List.copyOf(partitions);
    long askedAt = System.currentTimeMillis();
    Map<TopicPartition, Long> answers = topics.reachableEnds(asked, TIMEOUT_MILLIS);
    answers.forEach((partition, offset) -> ends.put(partition, new End(offset, askedAt)));
    String servers = input.kafka().bootstrapServers();
    if (answers.size() == asked.size()) {
      if (warned) {
        LOG.warn("Kafka at {} answers again for {}.", servers, asked);
      }
      warned = false;
      allAnsweredAt = askedAt;
    } else if (!warned && askedAt - allAnsweredAt > PartitionClock.EVIDENCE_MILLIS) {
      warned = true;
      LOG.warn(
          "Kafka at {} does not answer for {}. Event time waits, and reading resumes by itself.",
          servers,
          asked.stream().filter(partition -> !answers.containsKey(partition)).toList());
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
