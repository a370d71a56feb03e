package io.paylake.flink;

import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.FileSourceReader;
import org.apache.flink.connector.file.src.reader.BulkFormat;

/** Gives the file connector's reader to a source that lists its files by itself. */
public final class FileReaders {
  private FileReaders() {}

  public static <T> SourceReader<T, FileSourceSplit> of(
      BulkFormat<T, FileSourceSplit> format, SourceReaderContext context) {
    return new FileSourceReader<>(context, format, context.getConfiguration());
  }
}
