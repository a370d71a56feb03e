package io.paylake.formats.message;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the messages of one Protobuf type into the slots below one node, and passes over the fields
 * that nobody wants.
 */
final class ProtobufReader {
  private static final int MAP_KEY = 1;
  private static final int MAP_VALUE = 2;

  private final Descriptor type;
  private final FieldTree node;
  private final FieldTree[] children;
  private final @Nullable ProtobufReader[] nested;
  private final List<Default> defaults = new ArrayList<>();
  private final Value unwanted = new Value("");

  /**
   * A writer leaves out a field that has its default value, such as zero or the first constant of
   * an enum.
   */
  private record Default(Value slot, Value value) {}

  ProtobufReader(Descriptor type, FieldTree node) {
    this.type = type;
    this.node = node;
    this.children =
        type.getFields().stream()
            .map(field -> node.child(field.getName()))
            .toArray(FieldTree[]::new);
    this.nested = new ProtobufReader[children.length];
    for (FieldDescriptor field : type.getFields()) {
      Value slot = children[field.getIndex()].value();
      if (slot != null) {
        defaults.add(new Default(slot, defaultOf(field)));
      }
    }
  }

  private static Value defaultOf(FieldDescriptor field) {
    var value = new Value(field.getName());
    if (field.isRepeated()
        || (field.hasPresence() && !field.hasDefaultValue())
        || field.getType() == FieldDescriptor.Type.BYTES) {
      value.set(Kind.NULL);
    } else {
      value.set(
          field.getDefaultValue() instanceof Number ? Kind.NUMBER : Kind.TEXT,
          field.getDefaultValue().toString());
    }
    return value;
  }

  /** Reads up to the stream's limit. */
  void read(CodedInputStream in, int depth) throws IOException {
    if (depth > Limits.NESTING) {
      throw new IOException("it nests too deeply");
    }
    node.enterObject();
    for (int index = 0; index < defaults.size(); index++) {
      defaults.get(index).slot().set(defaults.get(index).value());
    }
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      FieldTree child = field == null ? FieldTree.UNWANTED : children[field.getIndex()];
      if (field == null || !child.isWanted()) {
        skip(in, tag);
      } else if (field.isMapField()
          && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        slotOf(child).set(Kind.NESTED);
        readEntry(field.getMessageType(), in.readBytes(), child, depth);
      } else {
        readField(in, tag, field, child, depth);
      }
    }
    node.leaveObject(children.length);
  }

  private void readField(
      CodedInputStream in, int tag, FieldDescriptor field, FieldTree child, int depth)
      throws IOException {
    boolean isMessage = field.getType() == FieldDescriptor.Type.MESSAGE;
    if (field.isRepeated()
        || field.getType() == FieldDescriptor.Type.GROUP
        || (isMessage && field.getMessageType().getFields().isEmpty())) {
      slotOf(child).set(Kind.NESTED);
      skip(in, tag);
    } else if (WireFormat.getTagWireType(tag) != field.getLiteType().getWireType()) {
      throw new IOException(
          "its field "
              + field.getNumber()
              + " is not of the type that "
              + field.getName()
              + " has");
    } else if (isMessage) {
      slotOf(child).set(Kind.NESTED);
      int outer = in.pushLimit(in.readRawVarint32());
      (field.getContainingType().equals(type)
              ? nestedReader(field)
              : new ProtobufReader(field.getMessageType(), child))
          .read(in, depth + 1);
      in.popLimit(outer);
    } else {
      readScalar(in, field, slotOf(child));
    }
  }

  /** A type may hold itself, so the readers of those inside it are made as they are met. */
  private ProtobufReader nestedReader(FieldDescriptor field) {
    ProtobufReader reader = nested[field.getIndex()];
    if (reader == null) {
      reader = new ProtobufReader(field.getMessageType(), children[field.getIndex()]);
      nested[field.getIndex()] = reader;
    }
    return reader;
  }

  /** An entry's value may come before its key, so the entry is read twice. */
  private void readEntry(Descriptor entry, ByteString bytes, FieldTree map, int depth)
      throws IOException {
    var key = new Value("");
    FieldTree target = FieldTree.UNWANTED;
    for (int number : new int[] {MAP_KEY, MAP_VALUE}) {
      FieldDescriptor field = entry.findFieldByNumber(number);
      CodedInputStream in = bytes.newCodedInput();
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (field == null || WireFormat.getTagFieldNumber(tag) != number) {
          skip(in, tag);
        } else if (number == MAP_KEY) {
          readScalar(in, field, key);
        } else {
          readField(in, tag, field, target, depth);
        }
      }
      target = map.child(key.toString());
    }
  }

  private static void readScalar(CodedInputStream in, FieldDescriptor field, Value value)
      throws IOException {
    switch (field.getType()) {
      case STRING -> value.set(Kind.TEXT, in.readStringRequireUtf8());
      case BYTES -> value.set(Kind.TEXT, Base64.getEncoder().encodeToString(in.readByteArray()));
      case BOOL -> value.set(Kind.TEXT, Boolean.toString(in.readBool()));
      case DOUBLE -> value.setDouble(in.readDouble());
      case FLOAT -> value.setFloat(in.readFloat());
      case INT32 -> value.set(Kind.NUMBER, in.readInt32());
      case INT64 -> value.set(Kind.NUMBER, in.readInt64());
      case SINT32 -> value.set(Kind.NUMBER, in.readSInt32());
      case SINT64 -> value.set(Kind.NUMBER, in.readSInt64());
      case SFIXED32 -> value.set(Kind.NUMBER, in.readSFixed32());
      case SFIXED64 -> value.set(Kind.NUMBER, in.readSFixed64());
      case UINT32 -> value.set(Kind.NUMBER, Integer.toUnsignedLong(in.readUInt32()));
      case FIXED32 -> value.set(Kind.NUMBER, Integer.toUnsignedLong(in.readFixed32()));
      case UINT64 -> value.set(Kind.NUMBER, Long.toUnsignedString(in.readUInt64()));
      case FIXED64 -> value.set(Kind.NUMBER, Long.toUnsignedString(in.readFixed64()));
      case ENUM -> {
        int number = in.readEnum();
        EnumValueDescriptor constant = field.getEnumType().findValueByNumber(number);
        value.set(Kind.TEXT, constant == null ? Integer.toString(number) : constant.getName());
      }
      case MESSAGE, GROUP -> throw new IOException("a map's key is a message");
    }
  }

  private static void skip(CodedInputStream in, int tag) throws IOException {
    if (!in.skipField(tag)) {
      throw new IOException("it ends a group that it did not start");
    }
  }

  private Value slotOf(FieldTree child) {
    Value slot = child.value();
    return slot == null ? unwanted : slot;
  }
}
