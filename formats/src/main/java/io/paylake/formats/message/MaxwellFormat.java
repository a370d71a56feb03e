package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.FieldTree.Mount;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.util.List;

/**
 * Maxwell's JSON: one row in {@code data}, and for an update its changed columns in {@code old}.
 */
final class MaxwellFormat implements MessageFormat {
  private static final String[] WITH_ROW = {"insert", "update", "bootstrap-insert"};

  private final Slots slots;
  private final JsonReader json = new JsonReader();
  private final Value type;
  private final Value database;
  private final Value data;
  private final Value old;
  private final FieldTree tree;

  MaxwellFormat(Slots slots) {
    this.slots = slots;
    type = slots.envelope("type");
    database = slots.envelope("database");
    data = slots.envelope("data");
    old = slots.envelope("old");
    tree =
        FieldTree.of(
            List.of(
                new Mount("data.", slots.current(), ""),
                new Mount("old.", slots.previous(), ""),
                new Mount("", slots.meta(), Slots.ENVELOPE)));
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    slots.clearRows();
    json.readObject(message, tree);
    boolean hasRow = type.isOneOf(WITH_ROW);
    if (hasRow && data.kind() == Kind.NESTED) {
      sink.row(change(), () -> message);
    } else if (type.is("delete") && !database.isMissing()) {
      sink.delete();
    } else if (!hasRow && !database.isMissing() && type.toString().matches("[a-z-]+")) {
      sink.skip();
    } else {
      throw BadRecord.malformed(
          "The record is not a Maxwell change with a type and a row in data. Is the format right?");
    }
  }

  private Change change() {
    if (!type.is("update")) {
      return type.is("insert") ? Change.INSERT : Change.SNAPSHOT;
    }
    slots.completePrevious();
    return old.kind() == Kind.NESTED ? Change.UPDATE : Change.BLIND_UPDATE;
  }
}
