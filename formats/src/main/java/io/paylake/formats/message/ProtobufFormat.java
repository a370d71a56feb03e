package io.paylake.formats.message;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SchemaSource;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A message is one Protobuf record: bare, or in Confluent's frame, which goes on to say which
 * message of the schema it is.
 */
final class ProtobufFormat implements MessageFormat {
  private final String block;
  private final Row row;
  private final FieldTree tree;
  private final @Nullable WriterSchemas<FileDescriptor> registry;
  private final @Nullable FileDescriptor onlyFile;
  private final @Nullable Descriptor namedType;
  private final Map<Descriptor, ProtobufReader> readers = new HashMap<>();

  ProtobufFormat(MappingConfig mapping, Slots slots) {
    block = mapping.fields().block();
    row = slots.current();
    tree = FieldTree.of(row);
    registry =
        mapping.schema() instanceof SchemaSource.Registry at
            ? new WriterSchemas<>(at, "PROTOBUF", mapping, slots, ProtoFiles::of)
            : null;
    if (mapping.schema() instanceof SchemaSource.SchemaFile file) {
      List<FileDescriptor> files = ProtoFiles.in(file);
      onlyFile = files.get(files.size() - 1);
      namedType = file.messageType() == null ? null : find(file.messageType(), files, file);
    } else {
      onlyFile = null;
      namedType = null;
    }
  }

  private Descriptor find(String name, List<FileDescriptor> files, SchemaSource.SchemaFile source) {
    List<Descriptor> all =
        files.stream().flatMap(each -> withNested(each.getMessageTypes())).toList();
    return all.stream()
        .filter(type -> ("." + type.getFullName()).endsWith("." + name))
        .min(Comparator.comparingInt(type -> type.getFullName().length()))
        .orElseThrow(
            () ->
                new ConfigException(
                    "%s.message-type is \"%s\", but %s has: %s."
                        .formatted(
                            block,
                            name,
                            source.path(),
                            String.join(", ", ProtoFiles.messagesIn(source)))));
  }

  private static Stream<Descriptor> withNested(List<Descriptor> types) {
    return Stream.concat(
        types.stream(), types.stream().flatMap(type -> withNested(type.getNestedTypes())));
  }

  private static String namesOf(FileDescriptor file) {
    return file.getMessageTypes().stream()
        .map(Descriptor::getFullName)
        .collect(Collectors.joining(", "));
  }

  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    FileDescriptor file = registry == null ? requireNonNull(onlyFile) : registry.of(message);
    // No bare record starts as a frame does, since no field has the number zero.
    int frame = ConfluentFrame.lengthIn(message);
    CodedInputStream in = CodedInputStream.newInstance(message, frame, message.length - frame);
    row.clear();
    try {
      Descriptor type = frame == 0 ? bareType(file) : framedType(in, file);
      readers.computeIfAbsent(type, each -> new ProtobufReader(each, tree)).read(in, 0);
    } catch (IOException e) {
      throw BadRecord.malformed(
          "The record does not fit its Protobuf schema: "
              + String.valueOf(e.getMessage()).replaceFirst("(?s)\\.(  .*)?$", "")
              + ".");
    }
    sink.row(Change.NONE, () -> message);
  }

  private Descriptor bareType(FileDescriptor file) throws BadRecord {
    if (namedType == null && file.getMessageTypes().size() != 1) {
      throw new BadRecord(
          Reason.UNKNOWN_SCHEMA,
          null,
          "The record does not say which message it is. Set %s.message-type to one of: %s."
              .formatted(block, namesOf(file)));
    }
    return namedType == null ? file.getMessageTypes().get(0) : namedType;
  }

  /**
   * The frame counts the steps to the message, and gives an index for each. No step stands for the
   * first message.
   */
  private Descriptor framedType(CodedInputStream in, FileDescriptor file) throws IOException {
    int steps = in.readSInt32();
    Descriptor type = null;
    for (int step = 0; step < Math.max(1, steps); step++) {
      int index = steps == 0 ? 0 : in.readSInt32();
      if (namedType == null) {
        List<Descriptor> choices = type == null ? file.getMessageTypes() : type.getNestedTypes();
        if (index < 0 || index >= choices.size()) {
          throw new IOException("it is message " + index + " of " + choices.size());
        }
        type = choices.get(index);
      }
    }
    return requireNonNull(namedType == null ? type : namedType);
  }
}
