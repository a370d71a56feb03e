package io.paylake.ingest.source;

import io.paylake.common.PaylakeException;
import io.paylake.ingest.kafka.KafkaTopics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a reader's last checkpoint to the consumer group as it closes. The connector does not
 * wait for its own commit, so after a stop the group would show a lag, or after a short run
 * nothing.
 */
final class FinalOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(FinalOffsets.class);

  private final KafkaInput input;
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  private long checkpointId = -1;
  private boolean complete;

  FinalOffsets(KafkaInput input) {
    this.input = input;
  }

  void onSnapshot(long id, List<KafkaPartitionSplit> splits) {
    checkpointId = id;
    complete = false;
    for (KafkaPartitionSplit split : splits) {
      if (split.getStartingOffset() >= 0) {
        offsets.put(split.getTopicPartition(), new OffsetAndMetadata(split.getStartingOffset()));
      }
    }
  }

  void onComplete(long id) {
    complete |= id == checkpointId;
  }

  void commit() {
    Properties properties = input.properties();
    String wanted = properties.getProperty(KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key());
    if (!complete || offsets.isEmpty() || "false".equalsIgnoreCase(wanted)) {
      return;
    }
    try (var topics = new KafkaTopics(input.kafka(), input.plan().block().label())) {
      topics.commit(properties.getProperty("group.id"), offsets);
    } catch (PaylakeException e) {
      LOG.info("The consumer group, which only lag tools read, is not up to date.", e);
    }
  }
}
