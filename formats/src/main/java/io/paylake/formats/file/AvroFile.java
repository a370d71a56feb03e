package io.paylake.formats.file;

import io.paylake.formats.message.AvroReader;
import io.paylake.formats.message.RowJson;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Value;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;

/** An Avro container file. */
final class AvroFile implements FileRows {
  private final Row row;

  private final DataFileStream<Row> records;
  private long position;

  AvroFile(Path file, Row row) throws IOException {
    this.row = row;
    row.wantAll();
    InputStream bytes = new BufferedInputStream(FileKinds.openBytes(file));
    try {
      records = new DataFileStream<>(bytes, new SlotReader(row));
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw new IOException("it is not an Avro container (" + e.getMessage() + ")", e);
    }
  }

  @Override
  public boolean advance(RowSink sink) throws IOException {
    try {
      if (!records.hasNext()) {
        // Avro takes the end of the bytes inside a block for the end, but only when first asked.
        if (records.hasNext()) {
          throw new EOFException();
        }
        return false;
      }
      records.next(row);
    } catch (RuntimeException e) {
      throw new IOException(
          "it is damaged after record " + position + " (" + e.getMessage() + ")", e);
    }
    position++;
    sink.row(Change.NONE, () -> RowJson.of(row));
    return true;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public RawLayout layout() {
    return RawLayout.OF_BINARY_ROW;
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  private static final class SlotReader implements DatumReader<Row> {
    private final AvroReader reader = new AvroReader(Value.Kind.INSTANT);
    private final FieldTree tree;
    private Schema schema = Schema.create(Schema.Type.NULL);

    SlotReader(Row row) {
      tree = FieldTree.of(row);
    }

    @Override
    public void setSchema(Schema schema) {
      this.schema = schema;
    }

    @Override
    public Row read(Row row, Decoder in) throws IOException {
      row.clear();
      reader.read(schema, in, Limits.RECORD_BYTES, tree);
      return row;
    }
  }
}
