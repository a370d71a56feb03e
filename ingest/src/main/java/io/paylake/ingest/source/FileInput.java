package io.paylake.ingest.source;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.Codec;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.InputFiles;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.time.RunMode;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.FileSourceSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * An input from files, read one after another in the order of their names, as one partition.
 *
 * @param found the files that were there at submission, which are all that a bounded run reads
 */
record FileInput(ReadPlan plan, SourceConfig.Files files, List<String> found)
    implements Source<SourceElement, FileSourceSplit, List<String>> {

  static FileInput find(ReadPlan plan, SourceConfig.Files files) {
    List<String> found =
        InputFiles.listWithRotations(files).keySet().stream().map(Path::toString).toList();
    if (found.isEmpty() && plan.mode() != RunMode.LIVE) {
      throw new ConfigException(
          "%s: %s.files is %s, but there is no file to read."
              .formatted(
                  plan.config().file(), plan.block().label(), String.join(", ", files.patterns())));
    }
    return new FileInput(plan, files, found);
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<SourceElement, FileSourceSplit> createReader(SourceReaderContext context) {
    return new FileInputReader(plan, context);
  }

  @Override
  public SplitEnumerator<FileSourceSplit, List<String>> createEnumerator(
      SplitEnumeratorContext<FileSourceSplit> context) {
    return restoreEnumerator(context, List.of());
  }

  @Override
  public SplitEnumerator<FileSourceSplit, List<String>> restoreEnumerator(
      SplitEnumeratorContext<FileSourceSplit> context, List<String> handedOut) {
    return new FileSplitEnumerator(this, context, handedOut);
  }

  @Override
  public SimpleVersionedSerializer<FileSourceSplit> getSplitSerializer() {
    return FileSourceSplitSerializer.INSTANCE;
  }

  @Override
  public SimpleVersionedSerializer<List<String>> getEnumeratorCheckpointSerializer() {
    Codec<List<String>> splitIds =
        Codec.of(
            (ids, out) -> out.writeAll(ids, (id, to) -> to.writeText(id)),
            in -> in.readAll(ByteReader::readText));
    return new SourceStateSerializer<>(List.of(splitIds));
  }
}
