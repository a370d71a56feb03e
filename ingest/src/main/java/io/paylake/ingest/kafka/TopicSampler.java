package io.paylake.ingest.kafka;

import io.paylake.common.config.SourceConfig;
import io.paylake.formats.KafkaMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Reads the newest messages of an input's topics, with no group, so that no offset moves. */
public final class TopicSampler {

  private static final long MOST_KEPT_BYTES = 128 << 20;

  private final SourceConfig.Kafka kafka;
  private final String block;
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> starts;

  /** Where each partition ends that holds any message. */
  private final Map<TopicPartition, Long> ends;

  /** Asks the brokers for the partitions and their offsets. */
  public TopicSampler(SourceConfig.Kafka kafka, String block) {
    this.kafka = kafka;
    this.block = block;
    try (var topics = new KafkaTopics(kafka, block)) {
      partitions = topics.partitions();
      starts = topics.offsets(partitions, OffsetSpec.earliest());
      ends = new HashMap<>(topics.offsets(partitions, OffsetSpec.latest()));
    }
    ends.entrySet().removeIf(end -> end.getValue() <= starts.getOrDefault(end.getKey(), 0L));
  }

  /** Names the topics, for messages. */
  public String names() {
    return String.join(", ", partitions.stream().map(TopicPartition::topic).distinct().toList());
  }

  /** Returns whether a sample of this size leaves out some messages. */
  public boolean hasMoreThan(int size) {
    return ends.entrySet().stream()
        .anyMatch(end -> end.getValue() - starts.getOrDefault(end.getKey(), 0L) > shareOf(size));
  }

  private long shareOf(int size) {
    return Math.max(1, size / ends.size());
  }

  /** Returns about {@code size} messages, or fewer if they are too large to keep in memory. */
  public List<KafkaMessage> take(int size) {
    List<KafkaMessage> messages = new ArrayList<>();
    read(size, MOST_KEPT_BYTES, messages::add);
    return messages;
  }

  /** Hands over about {@code size} messages, an equal share from each partition that has any. */
  public void forEach(int size, Consumer<KafkaMessage> out) {
    read(size, Long.MAX_VALUE, out);
  }

  private void read(int size, long mostBytes, Consumer<KafkaMessage> out) {
    if (ends.isEmpty()) {
      return;
    }
    Map<TopicPartition, Long> from = new HashMap<>();
    ends.forEach(
        (partition, end) ->
            from.put(partition, Math.max(starts.getOrDefault(partition, 0L), end - shareOf(size))));
    long deadline = System.nanoTime() + OffsetRanges.PATIENCE.toNanos();
    var bytes = new AtomicLong();
    new OffsetRanges(kafka, block, from, ends)
        .read(
            message -> {
              out.accept(message);
              byte[] value = message.value();
              return bytes.addAndGet(value == null ? 0 : value.length) < mostBytes
                  && System.nanoTime() - deadline < 0;
            });
  }
}
