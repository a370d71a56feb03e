package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;

/** A message is one JSON object, or a list of them. */
final class JsonFormat implements MessageFormat {
  private final JsonReader json = new JsonReader();
  private final Row row;
  private final FieldTree tree;

  JsonFormat(Row row) {
    this.row = row;
    this.tree = FieldTree.of(row);
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    row.clear();
    JsonSpan list = json.read(message, JsonSpan.of(message), tree);
    if (list == null) {
      sink.row(Change.NONE, () -> message);
    } else if (list.elements().isEmpty()) {
      sink.skip();
    } else if (list.elements().contains(JsonSpan.EMPTY)) {
      throw BadRecord.malformed("The record is a JSON list with items that are not objects.");
    } else {
      list.elements().forEach(item -> readItem(item.copyFrom(message), sink));
    }
  }

  private void readItem(byte[] item, RowSink sink) {
    try {
      read(item, sink);
    } catch (BadRecord fault) {
      sink.reject(fault, item);
    }
  }
}
