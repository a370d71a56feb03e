package io.paylake.formats.file;

import io.paylake.formats.file.Lines.Line;
import io.paylake.formats.row.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The first lines of a text file, from which its layout is learnt before any row is read. */
final class TextHead {
  private static final int LINES = 1_000;

  private TextHead() {}

  /**
   * Returns the first lines that are not blank.
   *
   * @throws CharacterCodingException if they hold a zero, as UTF-16 and binary files do
   */
  static List<Line> read(Path file, Charset charset) throws IOException {
    List<Line> head = new ArrayList<>();
    try (Lines lines = new Lines(FileKinds.openText(file, charset))) {
      long bytes = 0;
      for (Line line = lines.next(); line != null; line = lines.next()) {
        if (line.first() >= 0) {
          head.add(line);
          bytes += line.bytes().length;
        }
        if (head.size() == LINES || bytes > Limits.RECORD_BYTES) {
          break;
        }
      }
    }
    if (!head.isEmpty()
        && new String(head.get(0).bytes(), StandardCharsets.ISO_8859_1).indexOf(0) >= 0) {
      throw new CharacterCodingException();
    }
    return head;
  }

  /** A few bad lines are rejected one by one. A bad first line, or many, mean another encoding. */
  static void requireValidText(List<Line> head) throws CharacterCodingException {
    List<Line> invalid = head.stream().filter(line -> !isValid(line)).toList();
    if (!invalid.isEmpty() && (!isValid(head.get(0)) || 10 * invalid.size() > head.size())) {
      throw new CharacterCodingException();
    }
  }

  private static boolean isValid(Line line) {
    try {
      StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(line.bytes()));
      return true;
    } catch (CharacterCodingException e) {
      return line.tooLarge();
    }
  }
}
