package io.paylake.ingest.decode.format;

import io.paylake.ingest.decode.row.BadRecord;
import io.paylake.ingest.decode.row.FieldTree;
import io.paylake.ingest.decode.row.Row;
import io.paylake.ingest.decode.row.RowSink;
import io.paylake.ingest.decode.row.RowSink.Change;

/** A message is one Avro record. */
final class AvroFormat implements MessageFormat {
  private final AvroMessages messages;
  private final Row row;
  private final FieldTree tree;

  AvroFormat(AvroMessages messages, Row row) {
    this.messages = messages;
    this.row = row;
    this.tree = FieldTree.of(row);
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    row.clear();
    messages.read(message, tree);
    sink.row(Change.INSERT, () -> message);
  }
}
