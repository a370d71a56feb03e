package io.paylake.formats.file;

import io.paylake.formats.message.Utf8;
import io.paylake.formats.row.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 into lines at LF, CRLF or CR. Lines stay bytes, so that one that is not valid text can
 * be rejected alone, and a line of any length takes bounded memory.
 */
final class Lines implements JsonFile.Messages {

  /** A line without its ending. One that is past the limit on records holds only its start. */
  @SuppressWarnings("ArrayRecordComponent")
  record Line(long number, byte[] bytes, boolean tooLarge) {

    /** Returns the first byte that is not blank, or -1. The old end-of-file mark is blank. */
    int first() {
      for (byte each : bytes) {
        if (each != ' ' && each != '\t' && each != 0x1a) {
          return each & 0xff;
        }
      }
      return -1;
    }
  }

  private final InputStream in;
  private final Deque<Line> unread = new ArrayDeque<>();
  private byte[] buffer = new byte[Limits.KEPT_BYTES];
  private int start;
  private int end;
  private long number;
  private boolean afterCarriageReturn;

  Lines(InputStream in) {
    this.in = in;
  }

  /** Has these lines, which were the last to be read, returned again. */
  void unread(List<Line> lines) {
    for (int i = lines.size() - 1; i >= 0; i--) {
      unread.push(lines.get(i));
    }
  }

  @Override
  public @Nullable Line next() throws IOException {
    if (!unread.isEmpty()) {
      return unread.pop();
    }
    if (afterCarriageReturn && (start < end || fill()) && buffer[start] == '\n') {
      start++;
    }
    byte[] kept = null;
    int length = 0;
    while ((length = lengthToBreak(length)) == end - start) {
      if (length > Limits.RECORD_BYTES) {
        kept = kept == null ? Arrays.copyOfRange(buffer, start, start + Limits.KEPT_BYTES) : kept;
        start = end;
        length = 0;
      }
      if (!fill()) {
        afterCarriageReturn = false;
        return length == 0 && kept == null ? null : take(length, 0, kept);
      }
    }
    afterCarriageReturn = buffer[start + length] == '\r';
    return take(length, 1, kept);
  }

  private int lengthToBreak(int known) {
    int i = start + known;
    while (i < end && buffer[i] != '\n' && buffer[i] != '\r') {
      i++;
    }
    return i - start;
  }

  private Line take(int length, int ending, byte @Nullable [] kept) {
    boolean tooLarge = kept != null || length > Limits.RECORD_BYTES;
    int taken = tooLarge ? Limits.KEPT_BYTES : length;
    byte[] bytes = kept == null ? Arrays.copyOfRange(buffer, start, start + taken) : kept;
    start += length + ending;
    return new Line(++number, Utf8.withoutMark(bytes), tooLarge);
  }

  private boolean fill() throws IOException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * buffer.length);
    }
    int count = in.read(buffer, end, buffer.length - end);
    end += Math.max(count, 0);
    return count >= 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
