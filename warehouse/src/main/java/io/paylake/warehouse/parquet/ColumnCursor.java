package io.paylake.warehouse.parquet;

import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** Steps through one column of one row group. Each dictionary entry becomes a string only once. */
final class ColumnCursor {
  private final Texts texts;
  private final ColumnReaderImpl reader;
  private final int presentLevel;

  ColumnCursor(ColumnDescriptor column, PageReader pages) {
    texts =
        new Texts(
            LogicalTypeAnnotation.stringType()
                .equals(column.getPrimitiveType().getLogicalTypeAnnotation()));
    reader = new ColumnReaderImpl(column, pages, texts, null);
    presentLevel = column.getMaxDefinitionLevel();
  }

  @Nullable String nextText() {
    texts.current = null;
    if (isPresent()) {
      reader.writeCurrentValueToConverter();
    }
    reader.consume();
    return texts.current;
  }

  @Nullable Binary nextBinary() {
    Binary value = isPresent() ? reader.getBinary() : null;
    reader.consume();
    return value;
  }

  long nextLong() {
    long value = isPresent() ? reader.getLong() : Long.MIN_VALUE;
    reader.consume();
    return value;
  }

  boolean nextFlag() {
    boolean value = isPresent() && reader.getBoolean();
    reader.consume();
    return value;
  }

  void skip() {
    if (isPresent()) {
      reader.skip();
    }
    reader.consume();
  }

  boolean atEmptyList() {
    return reader.getCurrentDefinitionLevel() == 0;
  }

  boolean continuesList() {
    return reader.getCurrentRepetitionLevel() > 0;
  }

  private boolean isPresent() {
    return reader.getCurrentDefinitionLevel() == presentLevel;
  }

  private static final class Texts extends PrimitiveConverter {
    private final boolean isText;
    private String[] entries = new String[0];
    @Nullable String current;

    Texts(boolean isText) {
      this.isText = isText;
    }

    @Override
    public boolean hasDictionarySupport() {
      return isText;
    }

    @Override
    public void setDictionary(Dictionary dictionary) {
      entries = new String[dictionary.getMaxId() + 1];
      for (int id = 0; id < entries.length; id++) {
        entries[id] = dictionary.decodeToBinary(id).toStringUsingUTF8();
      }
    }

    @Override
    public void addValueFromDictionary(int id) {
      current = entries[id];
    }

    @Override
    public void addBinary(Binary value) {
      current = value.toStringUsingUTF8();
    }
  }
}
