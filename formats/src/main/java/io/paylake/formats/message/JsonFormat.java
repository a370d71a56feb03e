package io.paylake.formats.message;

import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.FieldTree.Mount;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message is one JSON object or a list of them. An object may be in Kafka Connect's wrapper, and
 * may list several records.
 */
final class JsonFormat implements MessageFormat {
  private final JsonReader json = new JsonReader();
  private final Slots slots;
  private final FieldTree tree;
  private final StatedScale statedScale;
  private final @Nullable RecordList records;
  private final @Nullable ConnectWrapper connect;

  JsonFormat(MappingConfig mapping, Slots slots) {
    this.slots = slots;
    statedScale = StatedScale.of(mapping, slots);
    records = mapping.records() == null ? null : new RecordList(mapping, slots, json, statedScale);
    Mount top =
        records == null
            ? new Mount("", slots.current(), "")
            : new Mount("", slots.meta(), Slots.ENVELOPE);
    tree = FieldTree.of(List.of(top));
    connect = ConnectWrapper.isNamedIn(top) ? null : new ConnectWrapper(top, tree);
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    if (records == null) {
      slots.current().clear();
    } else {
      slots.clearRows();
    }
    JsonSpan whole = JsonSpan.of(message);
    JsonSpan list = connect == null ? json.read(whole, tree) : connect.read(whole, json, slots);
    if (list != null) {
      readList(list, sink);
    } else if (records != null) {
      records.read(message, sink);
    } else {
      if (connect == null || !connect.hadSchema()) {
        statedScale.apply();
      }
      sink.row(Change.NONE, () -> message);
    }
  }

  private void readList(JsonSpan list, RowSink sink) throws BadRecord {
    if (list.elements().isEmpty()) {
      sink.skip();
    } else if (!list.holdsOnlyObjects()) {
      throw BadRecord.malformed("The record is a JSON list with items that are not objects.");
    }
    for (JsonSpan item : list.elements()) {
      byte[] bytes = item.copy();
      try {
        read(bytes, sink);
      } catch (BadRecord fault) {
        sink.reject(fault, bytes);
      }
    }
  }
}
