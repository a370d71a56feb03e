package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.FieldTree.Mount;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a JSON message out of Kafka Connect's {@code {"schema": ..., "payload": ...}}, if it is in
 * that, and gives it the schema's types.
 */
final class ConnectWrapper {
  private static final List<String> NAMES = List.of("schema", "payload");

  private final FieldTree tree;
  private final ConnectTypes types;
  private final Value sign;
  private final JsonReader json = new JsonReader();
  private final Row wrapper = new Row();
  private final Value schema = json.locate(wrapper.want("schema"));
  private final Value payload = json.locate(wrapper.want("payload"));
  private final FieldTree wrapperTree = FieldTree.of(wrapper);

  /** Whether the last message was wrapped, as the next then will be. */
  private boolean wrapped;

  ConnectWrapper(Mount top, FieldTree tree) {
    this.tree = tree;
    this.types = new ConnectTypes(tree, Kind.INSTANT);
    this.sign = top.row().want(top.to() + "schema");
  }

  /** Returns whether the mapping itself reaches into the wrapper, which is then left as it is. */
  static boolean isNamedIn(Mount top) {
    return NAMES.stream()
        .map(name -> top.to() + name)
        .anyMatch(
            path ->
                top.row().values().stream()
                    .anyMatch(
                        value -> value.path().equals(path) || value.path().startsWith(path + ".")));
  }

  /** Reads as {@link JsonReader#read} does. A wrapper with no payload is an empty list. */
  @Nullable JsonSpan read(JsonSpan message, JsonReader reader, Slots slots) throws BadRecord {
    wrapped = wrapped && locateIn(message);
    if (!wrapped) {
      JsonSpan list = reader.read(message, tree);
      wrapped =
          list == null
              && reader.fieldsAtTop() == NAMES.size()
              && sign.kind() != Kind.ABSENT
              && locateIn(message);
      if (!wrapped) {
        return list;
      }
      slots.clearRows();
    }
    if (payload.isMissing()) {
      return JsonSpan.EMPTY;
    }
    JsonSpan list =
        reader.read(
            payload.kind() == Kind.NESTED ? json.span(payload) : JsonSpan.of(payload), tree);
    if (list == null && hadSchema()) {
      types.apply(json.span(schema));
    }
    return list;
  }

  boolean hadSchema() {
    return wrapped && schema.kind() == Kind.NESTED && payload.kind() == Kind.NESTED;
  }

  private boolean locateIn(JsonSpan message) throws BadRecord {
    wrapper.clear();
    return json.read(message, wrapperTree) == null
        && json.fieldsAtTop() == NAMES.size()
        && (schema.kind() == Kind.NESTED || schema.kind() == Kind.NULL)
        && payload.kind() != Kind.ABSENT;
  }
}
