package io.paylake.formats.row;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.UUID;

/**
 * A slot for one field of the record being read. Whatever the format, the value is held as
 * characters in a buffer that the next record reuses, so reading it allocates nothing.
 */
public final class Value implements CharSequence {
  private static final int LONG_CHARS = 20;
  private static final double EXACT_DOUBLES = 0x1p53;

  /** Stands for bytes that hold no value. No use accepts it, so only a mapped field can reject. */
  private static final String UNDECODABLE = String.valueOf(Character.MIN_SURROGATE);

  /** What the format knows about the characters. */
  public enum Kind {
    /** The record lacks the field. */
    ABSENT,
    NULL,
    /** Spelt by a person or a program, in any locale. */
    TEXT,
    /** Spelt as JSON spells numbers. */
    NUMBER,
    /** Epoch milliseconds. */
    INSTANT,
    /** Milliseconds since 1970 on a clock whose zone is not given. */
    LOCAL_TIME,
    /** An object or a list, with no characters. */
    NESTED
  }

  private final String path;
  private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
  private Kind kind = Kind.ABSENT;
  private char[] chars = new char[2 * LONG_CHARS];
  private int length;

  public Value(String path) {
    this.path = path;
  }

  public String path() {
    return path;
  }

  public Kind kind() {
    return kind;
  }

  /** Returns whether there is no value: the field is absent, null or empty text. */
  public boolean isMissing() {
    return length == 0 && kind != Kind.NESTED;
  }

  /** Sets a kind that has no characters. */
  public void set(Kind kind) {
    this.kind = kind;
    length = 0;
  }

  public void set(Kind kind, char[] source, int offset, int count) {
    prepare(kind, count);
    System.arraycopy(source, offset, chars, 0, count);
  }

  public void set(Kind kind, String text) {
    prepare(kind, text.length());
    text.getChars(0, length, chars, 0);
  }

  public void set(Kind kind, long number) {
    if (number < 0) {
      set(kind, Long.toString(number));
      return;
    }
    int start = 2 * LONG_CHARS;
    long rest = number;
    do {
      chars[--start] = (char) ('0' + rest % 10);
      rest /= 10;
    } while (rest > 0);
    set(kind, chars, start, 2 * LONG_CHARS - start);
  }

  public void set(Value other) {
    set(other.kind, other.chars, 0, other.length);
  }

  public void setNumber(BigDecimal number) {
    set(Kind.NUMBER, number.toString());
  }

  /** Sets a decimal from its unscaled value in two's complement. */
  public void setDecimal(byte[] unscaled, int scale) {
    if (unscaled.length == 0 || unscaled.length > Limits.NUMBER_CHARS) {
      set(Kind.TEXT, UNDECODABLE);
    } else {
      setNumber(new BigDecimal(new BigInteger(unscaled), scale));
    }
  }

  /** Data frames write NaN for no value, and hold a column of ids that has gaps as doubles. */
  public void setDouble(double number) {
    if (Double.isNaN(number)) {
      set(Kind.NULL);
    } else if (number == Math.rint(number) && Math.abs(number) < EXACT_DOUBLES) {
      set(Kind.NUMBER, (long) number);
    } else {
      set(Kind.NUMBER, Double.toString(number));
    }
  }

  /** Takes a float by its shortest spelling, so that 0.1 does not become 0.10000000149. */
  public void setFloat(float number) {
    if (Float.isNaN(number)) {
      set(Kind.NULL);
    } else {
      set(Kind.NUMBER, Float.toString(number));
    }
  }

  public void setDate(long epochDay) {
    boolean valid = ChronoField.EPOCH_DAY.range().isValidValue(epochDay);
    set(Kind.TEXT, valid ? LocalDate.ofEpochDay(epochDay).toString() : UNDECODABLE);
  }

  public void setUuid(ByteBuffer bytes) {
    set(Kind.TEXT, new UUID(bytes.getLong(), bytes.getLong()).toString());
  }

  public void setUtf8(ByteBuffer bytes) {
    prepare(Kind.TEXT, bytes.remaining());
    CharBuffer decoded = CharBuffer.wrap(chars);
    if (utf8.reset().decode(bytes, decoded, true).isError()) {
      set(Kind.TEXT, UNDECODABLE);
    } else {
      length = decoded.position();
    }
  }

  /** Returns the number that bare digits spell, or a negative number. */
  public long wholeNumber() {
    if (length == 0 || length >= LONG_CHARS) {
      return -1;
    }
    long number = 0;
    for (int i = 0; i < length; i++) {
      int digit = chars[i] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = 10 * number + digit;
    }
    return number;
  }

  /** Returns the characters, or for a typed time its ISO spelling. */
  public String readable() {
    if (kind != Kind.INSTANT && kind != Kind.LOCAL_TIME) {
      return toString();
    }
    String instant = Instant.ofEpochMilli(Long.parseLong(toString())).toString();
    return kind == Kind.INSTANT ? instant : instant.replace("Z", "");
  }

  private void prepare(Kind kind, int count) {
    if (count > chars.length) {
      chars = new char[count];
    }
    this.kind = kind;
    length = count;
  }

  public boolean is(String text) {
    if (text.length() != length || kind == Kind.NESTED) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (chars[i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns false if no character is half a surrogate pair, or above those, as full-width ones are.
   */
  public boolean mayHaveHighCharacter() {
    int all = 0;
    for (int i = 0; i < length; i++) {
      all |= chars[i];
    }
    return all >= Character.MIN_SURROGATE;
  }

  /**
   * Turns full-width digits, letters and punctuation into ASCII, and returns whether there were
   * any.
   */
  public boolean narrow() {
    boolean changed = false;
    for (int i = 0; i < length; i++) {
      if (chars[i] >= '！' && chars[i] <= '～') {
        chars[i] = (char) (chars[i] - '！' + '!');
        changed = true;
      }
    }
    return changed;
  }

  /** Reads text as the base64 of a decimal's unscaled value. Any other text stays as it is. */
  public void decodeBase64(int scale) {
    if (kind == Kind.TEXT && length <= Limits.NUMBER_CHARS && mayBeBase64()) {
      setDecimal(Base64.getDecoder().decode(toString()), scale);
    }
  }

  public boolean mayBeBase64() {
    int digits = length;
    while (digits > 0 && length - digits < 2 && chars[digits - 1] == '=') {
      digits--;
    }
    for (int i = 0; i < digits; i++) {
      char c = chars[i];
      if (c > 'z' || !(Character.isLetterOrDigit(c) || c == '+' || c == '/')) {
        return false;
      }
    }
    return length > 0 && length % 4 == 0;
  }

  public boolean isOneOf(String[] texts) {
    for (String text : texts) {
      if (is(text)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public char charAt(int index) {
    return chars[index];
  }

  @Override
  public String subSequence(int start, int end) {
    return new String(chars, start, end - start);
  }

  @Override
  public String toString() {
    return new String(chars, 0, length);
  }
}
