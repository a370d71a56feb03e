package io.paylake.formats;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TimestampProto;
import java.io.IOException;
import org.apache.commons.lang3.ArrayUtils;

/** Orders as Protobuf's own writer encodes them. */
final class ProtobufRecords {
  static final String SCHEMA =
      """
      syntax = "proto3";
      package shop;
      import "google/protobuf/timestamp.proto";
      import "google/type/money.proto";
      import "confluent/meta.proto";
      message Other { string name = 1; }
      message Order {
        enum State { NEW = 0; PAID = 1; }
        string order_id = 1 [(confluent.field_meta) = {doc: "the id"}];
        optional uint64 user_id = 2;
        google.type.Money amount = 3;
        google.protobuf.Timestamp order_time = 4;
        State state = 5;
        map<string, string> tags = 6;
        repeated Order related = 7;
        oneof extra { sint32 delta = 8; Order parent = 9; }
      }""";

  /**
   * The same schema as protoc compiles it, so that the writer owes nothing to the parser that is
   * tested.
   */
  private static final String COMPILED =
      """
      file { name: "money.proto" package: "google.type" syntax: "proto3" message_type { name: "Money"
        field { name: "currency_code" number: 1 type: TYPE_STRING } field { name: "units" number: 2 type: TYPE_INT64 } field { name: "nanos" number: 3 type: TYPE_INT32 } } }
      file { name: "order.proto" package: "shop" syntax: "proto3" dependency: ["money.proto", "google/protobuf/timestamp.proto"]
        message_type { name: "Other" field { name: "name" number: 1 type: TYPE_STRING } }
        message_type { name: "Order"
          enum_type { name: "State" value { name: "NEW" number: 0 } value { name: "PAID" number: 1 } }
          nested_type { name: "TagsEntry" options { map_entry: true } field { name: "key" number: 1 type: TYPE_STRING } field { name: "value" number: 2 type: TYPE_STRING } }
          oneof_decl { name: "extra" } oneof_decl { name: "_user_id" }
          field { name: "order_id" number: 1 type: TYPE_STRING }
          field { name: "user_id" number: 2 type: TYPE_UINT64 oneof_index: 1 proto3_optional: true }
          field { name: "amount" number: 3 type_name: ".google.type.Money" }
          field { name: "order_time" number: 4 type_name: ".google.protobuf.Timestamp" }
          field { name: "state" number: 5 type_name: ".shop.Order.State" }
          field { name: "tags" number: 6 label: LABEL_REPEATED type_name: ".shop.Order.TagsEntry" }
          field { name: "related" number: 7 label: LABEL_REPEATED type_name: ".shop.Order" }
          field { name: "delta" number: 8 type: TYPE_SINT32 oneof_index: 0 }
          field { name: "parent" number: 9 type_name: ".shop.Order" oneof_index: 0 } } }""";

  static final String MAPPING =
      "format: protobuf, fields: {currency: amount.currency_code}, dimensions: {state: state, region: tags.region, delta: parent.delta}";
  static final String FULL =
      """
      order_id: "o1" user_id: 18446744073709551615 amount { currency_code: "EUR" units: 7 nanos: 900000000 }
      order_time { seconds: 1772359200 nanos: 5000000 } state: PAID tags { key: "a" value: "b" } tags { key: "region" value: "北" }
      related { order_id: "o2" } parent { delta: -3 }""";

  private ProtobufRecords() {}

  static FileDescriptorSet compiled() throws IOException {
    return TextFormat.parse(COMPILED, FileDescriptorSet.class);
  }

  static byte[] bare(String text) throws IOException {
    try {
      FileDescriptor money = FileDescriptor.buildFrom(compiled().getFile(0), new FileDescriptor[0]);
      FileDescriptor file =
          FileDescriptor.buildFrom(
              compiled().getFile(1), new FileDescriptor[] {money, TimestampProto.getDescriptor()});
      var order = DynamicMessage.newBuilder(file.findMessageTypeByName("Order"));
      TextFormat.merge(text, order);
      return order.build().toByteArray();
    } catch (DescriptorValidationException e) {
      throw new IOException(e);
    }
  }

  /** The frame ends in one step, to the message with index 1, both in zigzag. */
  static byte[] framed(int schemaId, String text) throws IOException {
    return ArrayUtils.addAll(new byte[] {0, 0, 0, 0, (byte) schemaId, 2, 2}, bare(text));
  }
}
