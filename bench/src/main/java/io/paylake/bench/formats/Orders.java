package io.paylake.bench.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Version;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Seeded orders, and their bytes in each encoding. */
final class Orders {
  static final Schema AVRO =
      new Schema.Parser()
          .parse(
              json(
                  """
                  {'type':'record','name':'Order','fields':[
                    {'name':'order_id','type':'string'}, {'name':'user_id','type':'string'},
                    {'name':'amount','type':{'type':'bytes','logicalType':'decimal','precision':12,'scale':2}},
                    {'name':'currency','type':'string'}, {'name':'region','type':'string'},
                    {'name':'order_time','type':{'type':'long','logicalType':'timestamp-millis'}}]}
                  """));

  static final String PROTO =
"""
syntax = "proto3";
message Order {
  string order_id = 1; string user_id = 2; int64 amount = 3;
  string currency = 4; string region = 5; int64 order_time = 6;
}""";
  private static final MessageType PARQUET =
      MessageTypeParser.parseMessageType(
          """
          message order {
            required binary order_id (STRING); required binary user_id (STRING);
            required int64 amount (DECIMAL(12,2)); required binary currency (STRING);
            required binary region (STRING); required int64 order_time (TIMESTAMP(MILLIS,true));
          }""");
  private static final String COLUMNS =
      "{'type':'string','optional':false,'field':'order_id'},{'type':'string','optional':true,'field':'user_id'},"
          + "{'type':'bytes','optional':true,'name':'org.apache.kafka.connect.data.Decimal','version':1,'parameters':{'scale':'2'},'field':'amount'},"
          + "{'type':'string','optional':true,'field':'currency'},{'type':'string','optional':true,'field':'region'},"
          + "{'type':'int64','optional':false,'name':'io.debezium.time.Timestamp','version':1,'field':'order_time'}";
  private static final String SCHEMA =
      "{'type':'struct','fields':[{'type':'struct','fields':[%s],'field':'before'},{'type':'struct','fields':[%s],'field':'after'}]}"
          .formatted(COLUMNS, COLUMNS);
  private static final List<String> REGIONS = List.of("north", "south", "east", "west", "central");
  private static final long START = 1_772_359_200_000L;

  private Orders() {}

  static List<Order> of(int count) {
    Random random = new Random(1);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Order(
                    "o" + (10_000_000 + i),
                    "u" + random.nextInt(500_000),
                    100L * (100 + random.nextInt(50_000)),
                    "EUR",
                    Dimensions.of(REGIONS.get(random.nextInt(REGIONS.size()))),
                    START + i,
                    Version.EVENT))
        .toList();
  }

  static byte[] message(Encoding encoding, Order order) throws IOException {
    if (encoding == Encoding.AVRO) {
      var bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<>(AVRO)
          .write(avro(order), EncoderFactory.get().directBinaryEncoder(bytes, null));
      return bytes.toByteArray();
    }
    if (encoding == Encoding.PROTOBUF) {
      return protobuf(order);
    }
    BigDecimal amount = amount(order);
    String row = row(order, amount, order.time());
    String text =
        switch (encoding) {
          case CSV, CSV_FILE ->
              String.join(
                  ",",
                  order.orderId(),
                  order.userId(),
                  amount.toString(),
                  order.currency(),
                  order.dimensions().get(0),
                  "" + order.time());
          case THREE_EXPRESSIONS ->
              row.replace(order.orderId(), order.orderId() + "-1")
                  .replace("'user_id':'u", "'user_kind':'u','user_no':'");
          case DEBEZIUM -> debezium(order, row);
          case DEBEZIUM_WITH_SCHEMA -> {
            String digits =
                Base64.getEncoder().encodeToString(amount.unscaledValue().toByteArray());
            yield "{'schema':"
                + SCHEMA
                + ",'payload':"
                + debezium(order, row(order, "'" + digits + "'", order.time()))
                + "}";
          }
          case CANAL ->
              "{'data':["
                  + row(order, "'" + amount + "'", "'" + order.time() + "'")
                  + "],'database':'shop','es':"
                  + order.time()
                  + ",'id':3,'isDdl':false,'mysqlType':{'order_id':'VARCHAR(32)','user_id':'VARCHAR(32)','amount':'DECIMAL(12,2)',"
                  + "'currency':'CHAR(3)','region':'VARCHAR(32)','order_time':'BIGINT'},'old':null,'pkNames':['order_id'],'sql':'',"
                  + "'sqlType':{'order_id':12,'user_id':12,'amount':3,'currency':1,'region':12,'order_time':-5},'table':'orders','ts':"
                  + order.time()
                  + ",'type':'INSERT'}";
          case MAXWELL ->
              "{'database':'shop','table':'orders','type':'insert','ts':"
                  + order.time() / 1000
                  + ",'xid':7125,'commit':true,'data':"
                  + row
                  + "}";
          default -> row;
        };
    return json(text).getBytes(UTF_8);
  }

  private static String row(Order order, Object amount, Object time) {
    return "{'order_id':'"
        + order.orderId()
        + "','user_id':'"
        + order.userId()
        + "','amount':"
        + amount
        + ",'currency':'"
        + order.currency()
        + "','region':'"
        + order.dimensions().get(0)
        + "','order_time':"
        + time
        + "}";
  }

  private static String debezium(Order order, String row) {
    return "{'before':null,'after':"
        + row
        + ",'source':{'version':'2.7.0.Final','connector':'mysql','name':'shop','ts_ms':"
        + order.time()
        + ",'snapshot':'false','db':'shop','table':'orders','server_id':223344,'gtid':null,'file':'mysql-bin.000003','pos':154,'row':0,"
        + "'thread':2,'query':null},'op':'c','ts_ms':"
        + order.time()
        + ",'transaction':null}";
  }

  static void write(Encoding encoding, List<Order> orders, Path file) throws IOException {
    switch (encoding) {
      case AVRO_FILE -> {
        try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
          writer.setCodec(CodecFactory.snappyCodec()).create(AVRO, file.toFile());
          for (Order order : orders) {
            writer.append(avro(order));
          }
        }
      }
      case PARQUET_FILE -> writeParquet(orders, file);
      case XLSX_FILE -> writeWorkbook(orders, file);
      default -> {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
          if (encoding == Encoding.CSV_FILE) {
            out.write("order_id,user_id,amount,currency,region,order_time\n".getBytes(UTF_8));
          }
          for (Order order : orders) {
            out.write(message(encoding, order));
            out.write('\n');
          }
        }
      }
    }
  }

  private static void writeParquet(List<Order> orders, Path file) throws IOException {
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(PARQUET)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .build()) {
      for (Order order : orders) {
        writer.write(
            new SimpleGroup(PARQUET)
                .append("order_id", order.orderId())
                .append("user_id", order.userId())
                .append("amount", amount(order).unscaledValue().longValue())
                .append("currency", order.currency())
                .append("region", order.dimensions().get(0))
                .append("order_time", order.time()));
      }
    }
  }

  private static void writeWorkbook(List<Order> orders, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file);
        var workbook = new Workbook(out, "bench", null)) {
      Worksheet sheet = workbook.newWorksheet("Orders");
      AVRO.getFields().forEach(field -> sheet.value(0, field.pos(), field.name()));
      for (int row = 1; row <= orders.size(); row++) {
        Order order = orders.get(row - 1);
        sheet.value(row, 0, order.orderId());
        sheet.value(row, 1, order.userId());
        sheet.value(row, 2, amount(order));
        sheet.value(row, 3, order.currency());
        sheet.value(row, 4, order.dimensions().get(0));
        sheet.value(row, 5, order.time());
      }
    }
  }

  private static byte[] protobuf(Order order) throws IOException {
    var bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.writeString(1, order.orderId());
    out.writeString(2, order.userId());
    out.writeInt64(3, amount(order).unscaledValue().longValue());
    out.writeString(4, order.currency());
    out.writeString(5, order.dimensions().get(0));
    out.writeInt64(6, order.time());
    out.flush();
    return bytes.toByteArray();
  }

  private static GenericRecord avro(Order order) {
    return new GenericRecordBuilder(AVRO)
        .set("order_id", order.orderId())
        .set("user_id", order.userId())
        .set("amount", ByteBuffer.wrap(amount(order).unscaledValue().toByteArray()))
        .set("currency", order.currency())
        .set("region", order.dimensions().get(0))
        .set("order_time", order.time())
        .build();
  }

  private static BigDecimal amount(Order order) {
    return Money.toDecimal(order.amount()).setScale(2);
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
