package io.paylake.warehouse.parquet;

import java.io.IOException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.IOUtil;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** Presents Iceberg's files as Parquet's. */
final class ParquetStreams {
  /** Up to this size, one read of the whole file is cheaper than the many that Parquet makes. */
  private static final int MOST_BYTES_AT_ONCE = 256 * 1024;

  private ParquetStreams() {}

  record Source(org.apache.iceberg.io.InputFile file, long bytes) implements InputFile {
    @Override
    public long getLength() {
      return bytes;
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      var stream = getLength() > MOST_BYTES_AT_ONCE ? file.newStream() : readWhole().newStream();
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
      byte[] content = new byte[(int) getLength()];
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

  record Target(org.apache.iceberg.io.PositionOutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return new DelegatingPositionOutputStream(stream) {
        @Override
        public long getPos() throws IOException {
          return stream.getPos();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
