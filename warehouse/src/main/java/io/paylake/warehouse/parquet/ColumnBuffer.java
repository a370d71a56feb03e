package io.paylake.warehouse.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Money;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.DecimalUtil;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Collects one column of one row group in arrays, and hands Parquet a finished page at a time.
 * Parquet's own column writer makes a chain of calls for each value, which costs more.
 */
final class ColumnBuffer {
  private static final int SUM_DIGITS = 38;
  private static final int SUM_BYTES = 16;
  private static final int MOST_DICTIONARY_BYTES = 128 * 1024;

  private final ColumnDescriptor column;
  private final PrimitiveTypeName type;
  private final int presentLevel;
  private final PageWriter pages;
  private final Map<String, Integer> dictionary = new HashMap<>();
  private final List<byte[]> entries = new ArrayList<>();
  private int dictionaryBytes;
  private boolean usesDictionary;

  // The page being filled. Its values are plain, or dictionary ids of four bytes each.
  private ByteBuffer values = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);
  private byte[] definitions = new byte[128];
  private byte[] repetitions = new byte[128];
  private int count;
  private int present;
  private long least;
  private long greatest;
  private byte @Nullable [] leastBytes;
  private byte @Nullable [] greatestBytes;
  private Statistics<?> statistics;

  ColumnBuffer(ColumnDescriptor column, PageWriter pages, boolean distinct) {
    this.column = column;
    this.type = column.getPrimitiveType().getPrimitiveTypeName();
    this.presentLevel = column.getMaxDefinitionLevel();
    this.pages = pages;
    this.usesDictionary = !distinct && FileShape.isText(column);
    this.statistics = startPage();
  }

  void addNull(int repetition) {
    if (presentLevel == column.getMaxRepetitionLevel()) {
      throw new IllegalArgumentException("A value is required in " + column);
    }
    addLevels(repetition, presentLevel - 1);
  }

  void addEmptyList() {
    addLevels(0, 0);
  }

  void addLong(int repetition, long value) {
    addPresent(repetition, Long.BYTES).putLong(value);
    bound(value);
  }

  void addInt(int repetition, int value) {
    addPresent(repetition, Integer.BYTES).putInt(value);
    bound(value);
  }

  void addFlag(int repetition, boolean value) {
    int bit = present % Byte.SIZE;
    addPresent(repetition, 1);
    if (bit == 0) {
      values.put((byte) 0);
    }
    values.array()[values.position() - 1] |= (byte) (value ? 1 << bit : 0);
    bound(value ? 1 : 0);
  }

  void addSum(int repetition, BigDecimal value) {
    addPresent(repetition, SUM_BYTES);
    long unscaled = Money.toAmount(value);
    if (unscaled != Money.ABSENT) {
      values.putLong(unscaled >> 63).putLong(Long.reverseBytes(unscaled));
      bound(unscaled);
    } else {
      values.put(sumBytes(value));
      statistics.updateStats(Binary.fromConstantByteArray(sumBytes(value)));
    }
  }

  void addText(int repetition, String value) {
    if (!usesDictionary) {
      addBytes(repetition, value.getBytes(UTF_8));
      return;
    }
    Integer id = dictionary.get(value);
    if (id == null) {
      id = entries.size();
      dictionary.put(value, id);
      entries.add(value.getBytes(UTF_8));
      dictionaryBytes += Integer.BYTES + entries.get(id).length;
    }
    addPresent(repetition, Integer.BYTES).putInt(id);
  }

  void addBytes(int repetition, byte[] value) {
    addPresent(repetition, Integer.BYTES + value.length).putInt(value.length).put(value);
    bound(value);
  }

  /** Returns the size of the page being filled. */
  int pageBytes() {
    return values.position() + (usesDictionary ? dictionaryBytes : 0);
  }

  void endPage(int rows) throws IOException {
    usesDictionary &= !entries.isEmpty();
    BytesInput encoded =
        usesDictionary ? encodeIds() : BytesInput.from(values.array(), 0, values.position());
    completeStatistics();
    pages.writePage(
        BytesInput.concat(
            encodeLevels(repetitions, column.getMaxRepetitionLevel()),
            encodeLevels(definitions, presentLevel),
            encoded),
        count,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        usesDictionary ? Encoding.RLE_DICTIONARY : Encoding.PLAIN);
    usesDictionary &= dictionaryBytes < MOST_DICTIONARY_BYTES;
    statistics = startPage();
  }

  /** Writes the dictionary, after the last page. */
  void endColumn() throws IOException {
    if (!entries.isEmpty()) {
      ByteBuffer plain = ByteBuffer.allocate(dictionaryBytes).order(ByteOrder.LITTLE_ENDIAN);
      entries.forEach(entry -> plain.putInt(entry.length).put(entry));
      pages.writeDictionaryPage(
          new DictionaryPage(BytesInput.from(plain.array()), entries.size(), Encoding.PLAIN));
    }
  }

  private Statistics<?> startPage() {
    values.clear();
    count = 0;
    present = 0;
    least = Long.MAX_VALUE;
    greatest = Long.MIN_VALUE;
    leastBytes = null;
    greatestBytes = null;
    return Statistics.createStats(column.getPrimitiveType());
  }

  private ByteBuffer addPresent(int repetition, int bytes) {
    addLevels(repetition, presentLevel);
    present++;
    if (values.remaining() < bytes) {
      ByteBuffer larger = ByteBuffer.allocate(2 * values.capacity() + bytes);
      values = larger.order(ByteOrder.LITTLE_ENDIAN).put(values.flip());
    }
    return values;
  }

  private void addLevels(int repetition, int definition) {
    if (count == definitions.length) {
      definitions = Arrays.copyOf(definitions, 2 * count);
      repetitions = Arrays.copyOf(repetitions, 2 * count);
    }
    repetitions[count] = (byte) repetition;
    definitions[count++] = (byte) definition;
  }

  private void bound(long value) {
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }

  private void bound(byte[] value) {
    if (greatestBytes == null || Arrays.compareUnsigned(value, greatestBytes) > 0) {
      greatestBytes = value;
    }
    if (leastBytes == null || Arrays.compareUnsigned(value, leastBytes) < 0) {
      leastBytes = value;
    }
  }

  private void completeStatistics() {
    statistics.incrementNumNulls(count - present);
    if (leastBytes != null && greatestBytes != null) {
      statistics.updateStats(Binary.fromConstantByteArray(leastBytes));
      statistics.updateStats(Binary.fromConstantByteArray(greatestBytes));
    }
    for (long bound : least <= greatest ? new long[] {least, greatest} : new long[0]) {
      switch (type) {
        case INT64 -> statistics.updateStats(bound);
        case INT32 -> statistics.updateStats((int) bound);
        case BOOLEAN -> statistics.updateStats(bound == 1);
        default ->
            statistics.updateStats(Binary.fromConstantByteArray(sumBytes(Money.toDecimal(bound))));
      }
    }
  }

  private BytesInput encodeIds() throws IOException {
    int width = BytesUtils.getWidthFromMaxInt(entries.size() - 1);
    var encoder = encoder(width);
    var used = new BitSet();
    for (int at = 0; at < values.position(); at += Integer.BYTES) {
      encoder.writeInt(values.getInt(at));
      used.set(values.getInt(at));
    }
    used.stream().mapToObj(entries::get).forEach(this::bound);
    return BytesInput.concat(BytesInput.from(new byte[] {(byte) width}), encoder.toBytes());
  }

  private BytesInput encodeLevels(byte[] levels, int greatestLevel) throws IOException {
    if (greatestLevel == 0) {
      return BytesInput.empty();
    }
    var encoder = encoder(BytesUtils.getWidthFromMaxInt(greatestLevel));
    for (int at = 0; at < count; at++) {
      encoder.writeInt(levels[at]);
    }
    BytesInput encoded = encoder.toBytes();
    return BytesInput.concat(BytesInput.fromInt((int) encoded.size()), encoded);
  }

  private static RunLengthBitPackingHybridEncoder encoder(int width) {
    return new RunLengthBitPackingHybridEncoder(
        width, 256, 1 << 20, HeapByteBufferAllocator.getInstance());
  }

  private static byte[] sumBytes(BigDecimal value) {
    return DecimalUtil.toReusedFixLengthBytes(SUM_DIGITS, Money.SCALE, value, new byte[SUM_BYTES]);
  }
}
