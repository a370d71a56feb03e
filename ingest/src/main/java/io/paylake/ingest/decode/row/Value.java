package io.paylake.ingest.decode.row;

import java.math.BigDecimal;
import java.util.Arrays;

/**
 * A slot for one field of the record being read. Whatever the format, the value is held as
 * characters in a buffer that the next record reuses, so reading it allocates nothing.
 */
public final class Value implements CharSequence {
  private static final int LONG_CHARS = 20;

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

  /** Sets a float or double from its shortest spelling. Data frames write NaN for no value. */
  public void setFloating(String spelling) {
    if (spelling.equals("NaN")) {
      set(Kind.NULL);
    } else {
      set(Kind.NUMBER, spelling);
    }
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
    return new String(Arrays.copyOfRange(chars, start, end));
  }

  @Override
  public String toString() {
    return new String(chars, 0, length);
  }
}
