package io.paylake.ingest.source;

import static java.util.Objects.requireNonNull;

import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.formats.MessageDecoder;
import io.paylake.ingest.Reading;
import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.time.PartitionClock;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.base.source.reader.SourceReaderOptions;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes one subtask's Kafka partitions, and pauses those that run ahead in event time. */
final class KafkaInputReader extends InputReader<TopicSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaInputReader.class);
  private static final int QUEUED_FETCHES = 4;

  private final KafkaInput input;
  private final MessageDecoder decoder;
  private final SourceReader<Reading, TopicSplit> connector;
  private final ConnectorOutput unusedOutput = new ConnectorOutput(reading -> {});
  private final EndOffsetPoller endOffsets;
  private final GroupOffsets groupOffsets;
  private final Map<TopicPartition, Partition> assigned = new HashMap<>();

  /** Positions in partitions that are no longer named or no longer exist, in case they return. */
  private final List<TopicSplit> dormant = new ArrayList<>();

  private long gapUntil = Times.NONE;

  KafkaInputReader(KafkaInput input, SourceReaderContext context) {
    super(input.plan(), context);
    this.input = input;
    this.decoder = MessageDecoder.create(plan.config(), plan.block());
    this.endOffsets = new EndOffsetPoller(input);
    this.groupOffsets = new GroupOffsets(input);
    var options =
        new Configuration().set(SourceReaderOptions.ELEMENT_QUEUE_CAPACITY, QUEUED_FETCHES);
    this.connector =
        new SingleThreadMultiplexSourceReaderBase<
            ConsumerRecord<byte[], byte[]>, Reading, TopicSplit, Partition>(
            () -> new KafkaFetcher(input, context, groupOffsets),
            this::onRecord,
            options,
            context) {
          @Override
          protected Partition initializedState(TopicSplit split) {
            Partition partition = requireNonNull(assigned.get(split.partition()));
            partition.next = split.offset();
            return partition;
          }

          @Override
          protected TopicSplit toSplitType(String splitId, Partition partition) {
            return new TopicSplit(
                partition.id, partition.next, input.topicIds().get(partition.id.topic()));
          }

          @Override
          protected void onSplitFinished(Map<String, Partition> never) {}
        };
  }

  @Override
  SourceReader<Reading, TopicSplit> connector() {
    return connector;
  }

  @Override
  InputStatus pollConnector() throws Exception {
    return connector.pollNext(unusedOutput);
  }

  private void onRecord(
      ConsumerRecord<byte[], byte[]> record, SourceOutput<Reading> unused, Partition partition) {
    if (partition.clock.position() >= partition.end) {
      return;
    }
    long next = record.offset();
    if (record instanceof KafkaFetcher.Position position) {
      partition.afterGap |= position.afterGap;
    } else if (record.offset() < partition.end) {
      decoder.decode(KafkaTopics.messageOf(partition.name, record), partition);
      next++;
    }
    partition.next = next;
    partition.clock.readUpTo(next);
    if (next >= partition.end) {
      emitWatermarkSoon();
    }
  }

  @Override
  public void addSplits(List<TopicSplit> splits) {
    List<TopicSplit> wanted = new ArrayList<>();
    for (TopicSplit split : splits) {
      if (!input.kafka().subscribes(split.partition().topic())) {
        dormant.add(split);
      } else if (!input.isOtherTopic(split.partition().topic(), topicIdOf(split))) {
        wanted.add(split);
        assign(split.partition());
      } else if (!plan.acceptGap()) {
        throw KafkaInput.topicRecreated(split.partition().topic());
      } else if (input.starts().containsKey(split.partition())) {
        LOG.warn(
            "{} was made anew. Reading it from its start, as --accept-gap allows.",
            split.splitId());
        wanted.add(new TopicSplit(split.partition(), TopicSplit.EARLIEST, null));
        assign(split.partition()).afterGap = true;
      } else {
        dormant.add(split);
      }
    }
    if (!wanted.isEmpty()) {
      connector.addSplits(wanted);
    }
  }

  /** A split from the enumerator has no id of its own, but its offset may come from a recovery. */
  private @Nullable String topicIdOf(TopicSplit split) {
    String saved = split.topicId();
    PartitionProgress recorded = plan.recorded(split.partition());
    return saved != null || recorded == null ? saved : recorded.topicId();
  }

  private Partition assign(TopicPartition id) {
    var partition = new Partition(id);
    assigned.put(id, partition);
    endOffsets.watch(id);
    return partition;
  }

  @Override
  public List<TopicSplit> snapshotState(long checkpointId) {
    List<TopicSplit> splits = new ArrayList<>(dormant);
    List<TopicSplit> active = connector.snapshotState(checkpointId);
    groupOffsets.onSnapshot(checkpointId, active);
    splits.addAll(active);
    return splits;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    groupOffsets.onComplete(checkpointId);
  }

  @Override
  ReaderWatermark.Sender beforeWatermark(long now) {
    for (Partition partition : assigned.values()) {
      EndOffsetPoller.End end = endOffsets.latest(partition.id);
      if (end != null) {
        partition.clock.onEnd(end.offset(), end.askedAt());
      }
    }
    var sender =
        plan.sender(
            context.getIndexOfSubtask(),
            context.currentParallelism(),
            (int) assigned.keySet().stream().filter(input.starts()::containsKey).count(),
            input.starts().size());
    align(ReaderWatermark.watermarkOf(partitions(), now), now);
    return sender;
  }

  /** Pauses the partitions that have finished, or are too far ahead of the slowest. */
  private void align(long slowest, long now) {
    List<String> pause = new ArrayList<>();
    List<String> resume = new ArrayList<>();
    for (Partition partition : assigned.values()) {
      boolean ahead = partition.clock.watermark() > Math.max(0, slowest) + plan.maxDriftMillis();
      partition.clock.setAhead(ahead);
      boolean paused = ahead || partition.clock.state(now) == State.FINISHED;
      if (paused != partition.paused) {
        partition.paused = paused;
        (paused ? pause : resume).add(partition.name);
      }
    }
    if (!pause.isEmpty() || !resume.isEmpty()) {
      connector.pauseOrResumeSplits(pause, resume);
    }
  }

  @Override
  long gapUntil(long now) {
    for (Partition partition : assigned.values()) {
      State state = partition.clock.state(now);
      if (partition.afterGap && (state == State.IDLE || state == State.FINISHED)) {
        partition.afterGap = false;
        gapUntil = now;
      }
    }
    return gapUntil;
  }

  @Override
  public void close() throws Exception {
    endOffsets.close();
    super.close();
    groupOffsets.commitLast();
  }

  private final class Partition implements Consumer<Reading> {
    final TopicPartition id;
    final String name;
    final String topic;
    final PartitionClock clock;
    final long end;
    long next;
    boolean paused;
    boolean afterGap;

    Partition(TopicPartition id) {
      this.id = id;
      this.name = id.toString();
      this.topic = plan.block().qualify(id.topic());
      this.clock = addPartition(plan.block().qualify(name));
      this.end = plan.mode() == RunMode.LIVE ? Long.MAX_VALUE : input.ends().getOrDefault(id, 0L);
      clock.finishAt(end);
      clock.setTopicId(input.topicIds().get(id.topic()));
    }

    @Override
    public void accept(Reading reading) {
      buffer.accept(reading, clock);
      buffer.unusable().count(topic, reading);
      if (afterGap && reading instanceof Reading.Usable usable) {
        afterGap = false;
        gapUntil = Math.max(gapUntil, usable.fact().time());
      }
    }
  }
}
