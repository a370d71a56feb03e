package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Formats read UTF-8 with no byte order mark. This brings text into that form. */
public final class Utf8 {
  private static final byte[] MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

  private Utf8() {}

  public static byte[] from(byte[] text, Charset charset) throws BadRecord {
    return withoutMark(decode(text, charset).toString().getBytes(StandardCharsets.UTF_8));
  }

  public static byte[] withoutMark(byte[] text) {
    boolean marked =
        text.length >= MARK.length
            && text[0] == MARK[0]
            && Arrays.equals(text, 0, MARK.length, MARK, 0, MARK.length);
    return marked ? Arrays.copyOfRange(text, MARK.length, text.length) : text;
  }

  /** Decoding puts U+FFFD for bad bytes, so only text that has one needs the slow, strict look. */
  public static String toText(byte[] utf8) throws BadRecord {
    String text = new String(utf8, StandardCharsets.UTF_8);
    return text.indexOf('\uFFFD') < 0 ? text : decode(utf8, StandardCharsets.UTF_8).toString();
  }

  private static CharBuffer decode(byte[] text, Charset charset) throws BadRecord {
    try {
      return charset.newDecoder().decode(ByteBuffer.wrap(text));
    } catch (CharacterCodingException e) {
      throw BadRecord.malformed(
          "The record is not "
              + charset
              + " text. If it is in another encoding, set the input's encoding.");
    }
  }
}
