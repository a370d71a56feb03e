package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.FieldTree.Mount;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Canal's flat JSON: a statement's rows in the list {@code data}, and for an update the changed
 * columns of each in the list {@code old}. The type comes last, so the rows are read after it.
 */
final class CanalFormat implements MessageFormat {
  private static final String[] WITH_ROWS = {"INSERT", "UPDATE", "INIT"};

  private final Slots slots;
  private final JsonReader json = new JsonReader();
  private final Value type;
  private final Value isDdl;
  private final Value data;
  private final Value old;
  private final FieldTree envelope;
  private final FieldTree current;
  private final FieldTree previous;

  CanalFormat(Slots slots) {
    this.slots = slots;
    type = slots.envelope("type");
    isDdl = slots.envelope("isDdl");
    data = json.locate(slots.envelope("data"));
    old = json.locate(slots.envelope("old"));
    envelope = FieldTree.of(List.of(new Mount("", slots.meta(), Slots.ENVELOPE)));
    current = FieldTree.of(slots.current());
    previous = FieldTree.of(slots.previous());
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    slots.clearRows();
    json.readObject(message, envelope);
    JsonSpan rows = json.span(data);
    JsonSpan olds = json.span(old);
    int count = rows.elements().size();
    boolean hasRows = type.isOneOf(WITH_ROWS) && !isDdl.is("true");
    if (hasRows && count > 0 && rows.holdsOnlyObjects()) {
      for (int index = 0; index < count; index++) {
        readRow(rows, olds, index, sink);
      }
    } else if (!hasRows && (type.is("DELETE") || !isDdl.isMissing())) {
      for (int index = 0; index < Math.max(1, count); index++) {
        if (type.is("DELETE")) {
          sink.delete();
        } else {
          sink.skip();
        }
      }
    } else {
      throw BadRecord.malformed(
          "The record is not a Canal change with a type and rows in data. Is the format right?");
    }
  }

  private void readRow(JsonSpan rows, JsonSpan olds, int index, RowSink sink) {
    Change change = type.is("INSERT") ? Change.INSERT : Change.SNAPSHOT;
    try {
      slots.current().clear();
      json.readObject(rows.elements().get(index), current);
      if (type.is("UPDATE")) {
        change = readPrevious(element(olds, index));
      }
    } catch (BadRecord fault) {
      sink.reject(fault, onlyRow(rows, olds, index));
      return;
    }
    sink.row(change, () -> onlyRow(rows, olds, index));
  }

  private Change readPrevious(JsonSpan changed) throws BadRecord {
    if (!changed.isObject()) {
      return Change.BLIND_UPDATE;
    }
    slots.previous().clear();
    json.readObject(changed, previous);
    slots.completePrevious();
    return Change.UPDATE;
  }

  private static JsonSpan element(JsonSpan list, int index) {
    return index < list.elements().size() ? list.elements().get(index) : JsonSpan.EMPTY;
  }

  /** Returns the message with its lists cut down to one row, so that a retry adds no other. */
  private static byte[] onlyRow(JsonSpan rows, JsonSpan olds, int index) {
    byte[] message = rows.source();
    List<JsonSpan> lists =
        Stream.of(rows, olds)
            .filter(list -> !list.elements().isEmpty())
            .sorted(Comparator.comparingInt(JsonSpan::start))
            .toList();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int position = 0;
    for (JsonSpan list : lists) {
      out.write(message, position, list.start() + 1 - position);
      out.writeBytes(element(list, index).copy());
      position = list.end() - 1;
    }
    out.write(message, position, message.length - position);
    return out.toByteArray();
  }
}
