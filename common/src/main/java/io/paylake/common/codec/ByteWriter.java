package io.paylake.common.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A growing buffer of variable-length values, read back by {@link ByteReader}. */
public final class ByteWriter {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = new byte[64];
  private int size;

  public void writeUnsigned(long value) {
    reserve(LONGEST_NUMBER);
    while ((value & ~0x7FL) != 0) {
      bytes[size++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    bytes[size++] = (byte) value;
  }

  public void writeSigned(long value) {
    writeUnsigned((value << 1) ^ (value >> 63));
  }

  /** Writes a time or an amount, in one byte when it is absent ({@code Long.MIN_VALUE}). */
  public void writeOptional(long value) {
    writeUnsigned(((value << 1) ^ (value >> 63)) + 1);
  }

  public void writeDouble(double value) {
    writeUnsigned(Long.reverseBytes(Double.doubleToLongBits(value)));
  }

  public void writeBoolean(boolean value) {
    writeUnsigned(value ? 1 : 0);
  }

  @SuppressWarnings("EnumOrdinal") // Stored enums only ever gain constants at their end.
  public void writeEnum(Enum<?> value) {
    writeUnsigned(value.ordinal());
  }

  public void writeText(String text) {
    writeOptionalText(text);
  }

  public void writeOptionalText(@Nullable String text) {
    writeOptionalBytes(text == null ? null : text.getBytes(UTF_8));
  }

  public void writeBytes(byte[] value) {
    writeOptionalBytes(value);
  }

  public void writeOptionalBytes(byte @Nullable [] value) {
    if (value == null) {
      writeUnsigned(0);
    } else {
      writeUnsigned(value.length + 1L);
      append(value, 0, value.length);
    }
  }

  public void writeSum(BigDecimal sum) {
    long amount = Money.toAmount(sum);
    writeOptional(amount);
    if (amount == Money.ABSENT) {
      writeBytes(sum.unscaledValue().toByteArray());
    }
  }

  public void writeDimensions(Dimensions dimensions) {
    writeUnsigned(dimensions.size());
    for (int index = 0; index < dimensions.size(); index++) {
      writeOptionalText(dimensions.get(index));
    }
  }

  public <T> void writeNullable(@Nullable T value, Codec<T> codec) {
    writeBoolean(value != null);
    if (value != null) {
      codec.write(value, this);
    }
  }

  public <T> void writeAll(Collection<T> values, BiConsumer<T, ByteWriter> element) {
    writeUnsigned(values.size());
    values.forEach(value -> element.accept(value, this));
  }

  /** Appends bytes as they are, with no length. */
  public void append(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  public int size() {
    return size;
  }

  /** Returns the buffer itself, valid up to {@link #size()} and until the next write. */
  public byte[] buffer() {
    return bytes;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void clear() {
    size = 0;
  }

  private void reserve(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, Math.addExact(size, length)));
    }
  }
}
