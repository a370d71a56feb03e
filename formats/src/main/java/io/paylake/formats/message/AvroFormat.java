package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;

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
    sink.row(Change.NONE, () -> message);
  }
}
