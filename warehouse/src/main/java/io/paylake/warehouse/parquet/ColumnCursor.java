package io.paylake.warehouse.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Money;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Steps through one column of one row group, decoding a page at a time. Parquet's own column reader
 * makes a chain of calls and a buffer for each value, which dominates a scan.
 */
final class ColumnCursor {
  private final ColumnDescriptor column;
  private final PrimitiveTypeName type;
  private final boolean isText;
  private final PageReader pages;
  private final @Nullable Dictionary dictionary;
  private long unread;
  private @Nullable Page page;
  private long[] numbers = {};
  private @Nullable Object[] objects = {};
  private int count;
  private int index;

  ColumnCursor(ColumnDescriptor column, PageReader pages) throws IOException {
    this.column = column;
    this.type = column.getPrimitiveType().getPrimitiveTypeName();
    this.isText = FileShape.isText(column);
    this.pages = pages;
    this.unread = pages.getTotalValueCount();
    DictionaryPage entries = pages.readDictionaryPage();
    this.dictionary =
        entries == null ? null : entries.getEncoding().initDictionary(column, entries);
  }

  /** Returns a string, a sum or a buffer of bytes, as the column's type has it. */
  @Nullable Object nextObject() {
    load();
    return objects[index++];
  }

  /** Returns a number, 0 or 1 for a flag, or {@code Long.MIN_VALUE} for null. */
  long nextNumber() {
    load();
    return numbers[index++];
  }

  void skip() {
    load();
    index++;
  }

  boolean atEmptyList() {
    load();
    return page != null && page.definitions()[index] == 0;
  }

  boolean continuesList() {
    load();
    return page != null && index < count && page.repetitions()[index] > 0;
  }

  private void load() {
    while (index == count && unread > 0) {
      try {
        page = Page.decode(column, pages.readPage());
        count = page.count();
        unread -= count;
        index = 0;
        switch (type) {
          case INT64, INT32, BOOLEAN -> decodeNumbers(page);
          default -> decodeObjects(page);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void decodeNumbers(Page from) throws IOException {
    numbers = numbers.length < count ? new long[count] : numbers;
    byte[] levels = from.definitions();
    int present = column.getMaxDefinitionLevel();
    if (from.encoding() == Encoding.PLAIN && type == PrimitiveTypeName.INT64) {
      ByteBuffer in = from.values().order(ByteOrder.LITTLE_ENDIAN);
      for (int at = 0; at < count; at++) {
        numbers[at] = levels[at] == present ? in.getLong() : Long.MIN_VALUE;
      }
      return;
    }
    ValuesReader in = valuesReader(from);
    for (int at = 0; at < count; at++) {
      numbers[at] = levels[at] == present ? readNumber(in) : Long.MIN_VALUE;
    }
  }

  private long readNumber(ValuesReader in) {
    return switch (type) {
      case BOOLEAN -> in.readBoolean() ? 1 : 0;
      case INT32 -> in.readInteger();
      default -> in.readLong();
    };
  }

  private void decodeObjects(Page from) throws IOException {
    objects = new Object[count];
    byte[] levels = from.definitions();
    int present = column.getMaxDefinitionLevel();
    if (from.encoding() == Encoding.PLAIN) {
      decodePlainObjects(from.values().order(ByteOrder.LITTLE_ENDIAN), levels, present);
      return;
    }
    ValuesReader in = valuesReader(from);
    Dictionary entries = from.encoding().usesDictionary() ? dictionary : null;
    Object[] known = new Object[entries == null ? 0 : entries.getMaxId() + 1];
    for (int at = 0; at < count; at++) {
      if (levels[at] == present && entries == null) {
        objects[at] = toObject(in.readBytes());
      } else if (levels[at] == present && entries != null) {
        int id = in.readValueDictionaryId();
        known[id] = known[id] == null ? toObject(entries.decodeToBinary(id)) : known[id];
        objects[at] = known[id];
      }
    }
  }

  private void decodePlainObjects(ByteBuffer in, byte[] levels, int present) {
    int fixed = column.getPrimitiveType().getTypeLength();
    for (int at = 0; at < count; at++) {
      if (levels[at] == present) {
        int length = type == PrimitiveTypeName.BINARY ? in.getInt() : fixed;
        int start = in.position();
        in.position(start + length);
        objects[at] = toObject(in.array(), in.arrayOffset() + start, length);
      }
    }
  }

  private Object toObject(Binary value) {
    return toObject(value.getBytesUnsafe(), 0, value.length());
  }

  private Object toObject(byte[] bytes, int start, int length) {
    if (isText) {
      return new String(bytes, start, length, UTF_8);
    }
    if (type == PrimitiveTypeName.BINARY) {
      return ByteBuffer.wrap(Arrays.copyOfRange(bytes, start, start + length));
    }
    ByteBuffer sum = ByteBuffer.wrap(bytes);
    long low = sum.getLong(start + Long.BYTES);
    return sum.getLong(start) == low >> 63
        ? Money.toDecimal(low)
        : new BigDecimal(new BigInteger(bytes, start, length), Money.SCALE);
  }

  private ValuesReader valuesReader(Page from) throws IOException {
    Encoding encoding = from.encoding();
    ValuesReader reader =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
            : encoding.getValuesReader(column, ValuesType.VALUES);
    reader.initFromPage(count, ByteBufferInputStream.wrap(from.values()));
    return reader;
  }
}
