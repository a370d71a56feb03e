package io.paylake.bench.formats;

/**
 * A way to carry the same orders.
 *
 * <p>Messages are compared with JSON messages and files with a JSON Lines file. A change log's
 * envelope is several times its row, so it is compared by the byte.
 */
enum Encoding {
  JSON("json"),
  CSV("csv, columns: [order_id, user_id, amount, currency, region, order_time]"),
  AVRO("avro, schema-file: order.avsc"),
  PROTOBUF("protobuf, schema-file: order.proto, minor-units: 2"),
  /** JSON with an expression that cuts an id, one that joins two fields, and a condition. */
  THREE_EXPRESSIONS(
      """
  json, fields: {id: {expression: "order_id.split('-')[0]"}, user: {expression: "user_kind + user_no"}}, \
  where: {expression: "!(region in ['test', 'internal'])"}"""),
  DEBEZIUM("debezium-json"),
  DEBEZIUM_WITH_SCHEMA("debezium-json"),
  CANAL("canal-json"),
  MAXWELL("maxwell-json"),
  JSON_FILE("json"),
  CSV_FILE("csv"),
  AVRO_FILE("avro"),
  PARQUET_FILE("parquet"),
  XLSX_FILE("workbook"),
  /** Not paylake: Jackson's data binding to an object, as a plain Flink job decodes. */
  JACKSON_OBJECTS("json");

  final String settings;

  Encoding(String settings) {
    this.settings = settings;
  }

  boolean isFile() {
    return name().endsWith("_FILE");
  }

  boolean isChangeLog() {
    return settings.endsWith("-json");
  }

  /**
   * Returns the most that it may cost, against its baseline. A workbook is zipped XML, and has no
   * limit.
   */
  double limit() {
    return switch (this) {
      case PROTOBUF -> 1;
      case THREE_EXPRESSIONS -> 3;
      case XLSX_FILE, JACKSON_OBJECTS -> Double.POSITIVE_INFINITY;
      default -> 2;
    };
  }

  Encoding baseline() {
    return isFile() ? JSON_FILE : JSON;
  }
}
