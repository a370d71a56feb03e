package io.paylake.warehouse.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;

/** A data page of either version, with its levels decoded and its values still encoded. */
@SuppressWarnings("ArrayRecordComponent")
record Page(
    int count, byte[] repetitions, byte[] definitions, Encoding encoding, ByteBuffer values) {

  static Page decode(ColumnDescriptor column, DataPage page) throws IOException {
    int count = page.getValueCount();
    byte[] repetitions = new byte[count];
    byte[] definitions = new byte[count];
    if (page instanceof DataPageV2 second) {
      fill(repetitions, column.getMaxRepetitionLevel(), second.getRepetitionLevels());
      fill(definitions, column.getMaxDefinitionLevel(), second.getDefinitionLevels());
      return new Page(
          count,
          repetitions,
          definitions,
          second.getDataEncoding(),
          rest(second.getData().toInputStream()));
    }
    DataPageV1 first = (DataPageV1) page;
    ByteBufferInputStream in = first.getBytes().toInputStream();
    if (column.getMaxRepetitionLevel() > 0) {
      fill(
          repetitions,
          first.getRlEncoding().getValuesReader(column, ValuesType.REPETITION_LEVEL),
          in);
    }
    if (column.getMaxDefinitionLevel() > 0) {
      fill(
          definitions,
          first.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL),
          in);
    }
    return new Page(count, repetitions, definitions, first.getValueEncoding(), rest(in));
  }

  private static ByteBuffer rest(ByteBufferInputStream in) throws IOException {
    return in.available() == 0 ? ByteBuffer.allocate(0) : in.slice(in.available());
  }

  private static void fill(byte[] levels, ValuesReader reader, ByteBufferInputStream in)
      throws IOException {
    reader.initFromPage(levels.length, in);
    for (int at = 0; at < levels.length; at++) {
      levels[at] = (byte) reader.readInteger();
    }
  }

  private static void fill(byte[] levels, int greatest, BytesInput bytes) throws IOException {
    if (greatest > 0) {
      int width = BytesUtils.getWidthFromMaxInt(greatest);
      var decoder = new RunLengthBitPackingHybridDecoder(width, bytes.toInputStream());
      for (int at = 0; at < levels.length; at++) {
        levels[at] = (byte) decoder.readInt();
      }
    }
  }
}
