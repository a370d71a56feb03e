package io.paylake.ingest.source;

import io.paylake.common.LocalCopies;
import io.paylake.flink.FileReaders;
import io.paylake.formats.file.InputStorage;
import io.paylake.ingest.Reading;
import io.paylake.ingest.time.PartitionClock;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.io.InputStatus;

/** Reads an input's files as one partition. */
final class FileInputReader extends InputReader<FileSourceSplit> {
  private final SourceReader<Reading, FileSourceSplit> connector;
  private final PartitionClock clock;

  /** The file being read. The connector asks for the next only when it has finished one. */
  private String file = "";

  private final ConnectorOutput output = new ConnectorOutput(this::onReading);

  FileInputReader(ReadPlan plan, SourceReaderContext context) {
    super(plan, context);
    this.connector =
        FileReaders.of(
            new FileBulkFormat(
                plan,
                id -> context.sendSourceEventToCoordinator(new FileSplitEnumerator.Unread(id))),
            context);
    this.clock = addPartition(plan.block().qualify(plan.input().label() + " files"));
    clock.readUpTo(0);
  }

  private void onReading(Reading reading) {
    buffer.accept(reading, clock);
    buffer.unusable().count(file, reading);
    clock.readUpTo(clock.position() + 1);
  }

  @Override
  SourceReader<Reading, FileSourceSplit> connector() {
    return connector;
  }

  @Override
  InputStatus pollConnector() throws Exception {
    return connector.pollNext(output);
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (!(event instanceof FileSplitEnumerator.NothingLeft nothingLeft)) {
      clock.onBacklog();
      emitWatermarkSoon();
      return;
    }
    clock.onEnd(clock.position(), nothingLeft.listedAt());
    clock.expectBy(nothingLeft.nextDueBy());
    if (plan.mode() != RunMode.LIVE) {
      clock.finishAt(clock.position());
      emitWatermarkSoon();
    }
  }

  @Override
  ReaderWatermark.Sender beforeWatermark(long now) {
    // There is no broker that could be away.
    clock.onAnswer(now);
    return plan.sender(0, 1, 1, 1);
  }

  @Override
  public void addSplits(List<FileSourceSplit> splits) {
    clock.onBacklog();
    splits.forEach(
        split ->
            file = plan.block().qualify(InputStorage.nameOf(FileSplits.fileOf(split.splitId()))));
    connector.addSplits(splits);
  }

  @Override
  public List<FileSourceSplit> snapshotState(long checkpointId) {
    return connector.snapshotState(checkpointId);
  }

  @Override
  public void close() throws Exception {
    super.close();
    LocalCopies.dropUnused();
  }
}
