package io.paylake.common.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} wrote. */
public final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  public ByteReader(byte[] bytes) {
    this(bytes, bytes.length);
  }

  public ByteReader(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  public long readUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int readSize() {
    return (int) readUnsigned();
  }

  public long readSigned() {
    long value = readUnsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  public long readOptional() {
    long value = readUnsigned() - 1;
    return (value >>> 1) ^ -(value & 1);
  }

  public double readDouble() {
    return Double.longBitsToDouble(Long.reverseBytes(readUnsigned()));
  }

  public boolean readBoolean() {
    return readUnsigned() != 0;
  }

  public <E extends Enum<E>> E readEnum(E[] values) {
    return values[readSize()];
  }

  public String readText() {
    return requireNonNull(readOptionalText());
  }

  public @Nullable String readOptionalText() {
    int length = readSize() - 1;
    if (length < 0) {
      return null;
    }
    position += length;
    return new String(bytes, position - length, length, UTF_8);
  }

  public byte[] readBytes() {
    return requireNonNull(readOptionalBytes());
  }

  public byte @Nullable [] readOptionalBytes() {
    int length = readSize() - 1;
    if (length < 0) {
      return null;
    }
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public BigDecimal readSum() {
    long amount = readOptional();
    return amount == Money.ABSENT
        ? new BigDecimal(new BigInteger(readBytes()), Money.SCALE)
        : Money.toDecimal(amount);
  }

  public Dimensions readDimensions() {
    @Nullable String[] values = new String[readSize()];
    for (int index = 0; index < values.length; index++) {
      values[index] = readOptionalText();
    }
    return Dimensions.of(values);
  }

  public <T> @Nullable T readNullable(Codec<T> codec) {
    return readBoolean() ? codec.read(this) : null;
  }

  public <T> List<T> readAll(Function<ByteReader, T> element) {
    List<T> values = new ArrayList<>();
    for (int left = readSize(); left > 0; left--) {
      values.add(element.apply(this));
    }
    return values;
  }

  public boolean hasMore() {
    return position < end;
  }

  public int position() {
    return position;
  }

  public void seek(int newPosition) {
    position = newPosition;
  }

  /** Returns the bytes being read, not a copy. */
  public byte[] buffer() {
    return bytes;
  }
}
