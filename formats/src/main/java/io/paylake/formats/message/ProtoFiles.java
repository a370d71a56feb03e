package io.paylake.formats.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SchemaSource;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes Protobuf's descriptors of the text of a {@code .proto} file, or of a compiled set. Anything
 * invalid is an unchecked exception.
 */
public final class ProtoFiles {
  private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+)\\s*,\\s*(\\S+)\\s*>");
  private static final Set<String> SCALARS =
      Set.of(
          "double float int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string bytes"
              .split(" "));

  /**
   * Confluent's serializers do not register the common types that a schema imports. Of the others,
   * no field can be read.
   */
  private static final Map<String, String> COMMON_TYPES =
      Map.of(
          "google/type/money.proto",
              "package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
          "google/type/decimal.proto", "package google.type; message Decimal { string value = 1; }",
          "confluent/type/decimal.proto",
              "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }");

  private final Map<String, FileDescriptor> built = new HashMap<>();

  private ProtoFiles() {
    Stream.of(
            TimestampProto.getDescriptor(),
            DurationProto.getDescriptor(),
            WrappersProto.getDescriptor(),
            StructProto.getDescriptor())
        .forEach(file -> built.put(file.getName(), file));
    COMMON_TYPES.forEach((name, text) -> add(parse(name, "syntax = \"proto3\"; " + text)));
  }

  /**
   * Returns a schema file's descriptors. The last is the one that was compiled, after its imports.
   */
  static List<FileDescriptor> in(SchemaSource.SchemaFile file) {
    try {
      var files = new ProtoFiles();
      if (file.path().endsWith(".proto")) {
        return List.of(
            files.add(parse(file.path(), new String(Utf8.withoutMark(file.content()), UTF_8))));
      }
      List<FileDescriptor> all =
          FileDescriptorSet.parseFrom(file.content()).getFileList().stream()
              .map(files::add)
              .toList();
      if (all.isEmpty()) {
        throw new IllegalArgumentException("it is empty");
      }
      return all;
    } catch (InvalidProtocolBufferException | RuntimeException e) {
      throw new ConfigException(
          "%s is neither a .proto file nor a descriptor set: %s"
              .formatted(file.path(), e.getMessage()));
    }
  }

  static FileDescriptor of(SchemaRegistry.Registered registered) {
    var files = new ProtoFiles();
    registered.references().forEach((name, text) -> files.add(parse(name, text)));
    return files.add(parse("registered.proto", registered.text()));
  }

  /** Returns the names of the messages at the top of a schema file's own packages. */
  public static List<String> messagesIn(SchemaSource.SchemaFile file) {
    return in(file).stream()
        .flatMap(each -> each.getMessageTypes().stream())
        .map(Descriptor::getFullName)
        .filter(name -> !name.matches("(google|confluent)\\..*"))
        .toList();
  }

  private FileDescriptor add(FileDescriptorProto file) {
    try {
      FileDescriptor[] imports =
          file.getDependencyList().stream()
              .filter(built::containsKey)
              .map(built::get)
              .toArray(FileDescriptor[]::new);
      FileDescriptor descriptor = FileDescriptor.buildFrom(file, imports, true);
      built.put(file.getName(), descriptor);
      return descriptor;
    } catch (DescriptorValidationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /**
   * Options and services are left out. They change no record, and their own imports are often not
   * at hand.
   */
  private static FileDescriptorProto parse(String name, String text) {
    ProtoFileElement parsed = ProtoParser.Companion.parse(Location.get(name), text);
    boolean proto3 = parsed.getSyntax() == Syntax.PROTO_3;
    var file =
        FileDescriptorProto.newBuilder().setName(name).setSyntax(proto3 ? "proto3" : "proto2");
    Optional.ofNullable(parsed.getPackageName()).ifPresent(file::setPackage);
    file.addAllDependency(parsed.getImports());
    parsed
        .getPublicImports()
        .forEach(each -> file.addPublicDependency(file.getDependencyCount()).addDependency(each));
    addTypes(parsed.getTypes(), proto3, file::addMessageType, file::addEnumType);
    return file.build();
  }

  private static void addTypes(
      List<TypeElement> types,
      boolean proto3,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message, proto3));
      } else {
        var constants = EnumDescriptorProto.newBuilder().setName(type.getName());
        ((EnumElement) type)
            .getConstants()
            .forEach(
                each ->
                    constants.addValue(
                        EnumValueDescriptorProto.newBuilder()
                            .setName(each.getName())
                            .setNumber(each.getTag())));
        enums.accept(constants.build());
      }
    }
  }

  private static DescriptorProto message(MessageElement parsed, boolean proto3) {
    var message = DescriptorProto.newBuilder().setName(parsed.getName());
    if (parsed.getOptions().stream().anyMatch(option -> option.getName().equals("map_entry"))) {
      message.getOptionsBuilder().setMapEntry(true);
    }
    addTypes(parsed.getNestedTypes(), proto3, message::addNestedType, message::addEnumType);
    for (OneOfElement choice : parsed.getOneOfs()) {
      choice
          .getFields()
          .forEach(
              each ->
                  message.addField(
                      field(each.getName(), each.getTag(), each.getType())
                          .setOneofIndex(message.getOneofDeclCount())));
      message.addOneofDeclBuilder().setName(choice.getName());
    }
    parsed.getFields().forEach(each -> message.addField(declared(each, message, proto3)));
    return message.build();
  }

  /**
   * Returns a field, and adds to its message what the field implies: a map's entry, or the choice
   * that makes it optional.
   */
  private static FieldDescriptorProto declared(
      FieldElement parsed, DescriptorProto.Builder message, boolean proto3) {
    Matcher map = MAP.matcher(parsed.getType());
    boolean isMap = map.matches();
    String entry = "Entry_" + parsed.getName();
    var field = field(parsed.getName(), parsed.getTag(), isMap ? entry : parsed.getType());
    if (isMap) {
      message
          .addNestedTypeBuilder()
          .setName(entry)
          .addField(field("key", 1, map.group(1)))
          .addField(field("value", 2, map.group(2)))
          .getOptionsBuilder()
          .setMapEntry(true);
    }
    if (isMap || parsed.getLabel() == Field.Label.REPEATED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (proto3 && parsed.getLabel() == Field.Label.OPTIONAL) {
      field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
      message.addOneofDeclBuilder().setName("_" + parsed.getName());
    }
    Optional.ofNullable(parsed.getDefaultValue()).ifPresent(field::setDefaultValue);
    return field.build();
  }

  private static FieldDescriptorProto.Builder field(String name, int number, String type) {
    var field =
        FieldDescriptorProto.newBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return SCALARS.contains(type)
        ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : field.setTypeName(type);
  }
}
