package io.paylake.join.start;

import io.paylake.flink.CheckpointContents;
import io.paylake.flink.StateFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * A checkpoint's {@code _metadata}. Flink keeps no checksums, so paylake appends a trailer, which
 * Flink does not read: a checksum for each file that is no SST, one of all bytes so far, and a
 * mark.
 *
 * @param checksums by file name; empty if there is no trailer
 */
record MetadataFile(CheckpointContents contents, Map<String, Long> checksums) {
  private static final long MARK = 0x7061796c616b6531L; // "paylake1"
  private static final int FOOTER_BYTES = 2 * Long.BYTES;

  static MetadataFile parse(byte[] bytes, String folder) throws IOException {
    int footer = bytes.length - FOOTER_BYTES;
    boolean marked = footer >= 0 && ByteBuffer.wrap(bytes).getLong(footer + Long.BYTES) == MARK;
    if (marked && ByteBuffer.wrap(bytes).getLong(footer) != checksum(bytes, footer)) {
      throw new IOException("its checksum is wrong");
    }
    var in = new DataInputStream(new ByteArrayInputStream(bytes));
    CheckpointContents contents = CheckpointContents.parse(in, folder);
    if (!marked && in.available() > 0) {
      throw new IOException("its end is damaged");
    }
    Map<String, Long> checksums = new HashMap<>();
    while (in.available() > FOOTER_BYTES) {
      checksums.put(in.readUTF(), in.readLong());
    }
    return new MetadataFile(contents, checksums);
  }

  /** Returns what to append to metadata that refers to these files. */
  static byte[] trailer(byte[] metadata, List<StateFile> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.write(metadata);
    for (StateFile file : files) {
      if (!file.isSst()) {
        out.writeUTF(file.name());
        out.writeLong(file.checksum());
      }
    }
    out.writeLong(checksum(bytes.toByteArray(), bytes.size()));
    out.writeLong(MARK);
    return Arrays.copyOfRange(bytes.toByteArray(), metadata.length, bytes.size());
  }

  private static long checksum(byte[] bytes, int length) {
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }
}
