package io.paylake.formats.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HexFormat;

/** What a file's first bytes say about its encoding, for the message that refuses the file. */
public final class ByteOrderMark {
  private ByteOrderMark() {}

  /** Returns false, too, for a file that cannot be read. */
  public static boolean isUtf16(Path file) {
    try (InputStream bytes = FileKinds.openBytes(file)) {
      // With two zeros after it, the little-endian mark is UTF-32's.
      return HexFormat.of().formatHex(bytes.readNBytes(4)).matches("feff.*|fffe(?!0000).*");
    } catch (IOException e) {
      return false;
    }
  }
}
