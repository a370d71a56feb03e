package io.paylake.formats;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** Orders as Avro's own writer encodes them. */
final class AvroRecords {
  static final Schema ORDER =
      schema(
          """
          {'type':'record','name':'Order','fields':[
            {'name':'items','type':{'type':'array','items':['null','string','Order']}},
            {'name':'order_id','type':'string'},
            {'name':'user_id','type':['null','long']},
            {'name':'amount','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}},
            {'name':'currency','type':{'type':'enum','name':'Currency','symbols':['USD','EUR']}},
            {'name':'tags','type':{'type':'map','values':'string'}},
            {'name':'order_time','type':{'type':'long','logicalType':'timestamp-micros'}}]}
          """);

  private AvroRecords() {}

  static Schema schema(String singleQuoted) {
    return new Schema.Parser().parse(singleQuoted.replace('\'', '"'));
  }

  static GenericRecord order(String id, long timeMillis) {
    return record(
        ORDER,
        List.of("hat", "coat"),
        id,
        5L,
        ByteBuffer.wrap(BigInteger.valueOf(790).toByteArray()),
        new GenericData.EnumSymbol(ORDER.getField("currency").schema(), "EUR"),
        Map.of("region", "北"),
        timeMillis * 1000 + 999);
  }

  static GenericRecord record(Schema schema, Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }

  static byte[] bare(GenericRecord record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(record.getSchema())
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static byte[] framed(int schemaId, GenericRecord record) {
    byte[] bare = bare(record);
    return ByteBuffer.allocate(5 + bare.length).put((byte) 0).putInt(schemaId).put(bare).array();
  }
}
