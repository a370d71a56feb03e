package io.paylake.warehouse.table;

import java.io.IOException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.IOUtil;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Presents one of Iceberg's files as Parquet's. */
record ParquetFileAdapter(org.apache.iceberg.io.InputFile file, long bytes) implements InputFile {
  /** Up to this size, one read of the whole file is cheaper than the many that Parquet makes. */
  private static final int MOST_BYTES_AT_ONCE = 256 * 1024;

  @Override
  public long getLength() {
    return bytes;
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    var stream = bytes > MOST_BYTES_AT_ONCE ? file.newStream() : readWhole().newStream();
    return new DelegatingSeekableInputStream(stream) {
      @Override
      public long getPos() throws IOException {
        return stream.getPos();
      }

      @Override
      public void seek(long position) throws IOException {
        stream.seek(position);
      }
    };
  }

  private InMemoryInputFile readWhole() throws IOException {
    byte[] content = new byte[(int) bytes];
    try (var stream = file.newStream()) {
      IOUtil.readFully(stream, content, 0, content.length);
    }
    return new InMemoryInputFile(file.location(), content);
  }

  @Override
  public String toString() {
    return file.location();
  }
}
