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
  DEBEZIUM("debezium-json"),
  DEBEZIUM_WITH_SCHEMA("debezium-json"),
  CANAL("canal-json"),
  MAXWELL("maxwell-json"),
  JSON_FILE("json"),
  CSV_FILE("csv"),
  AVRO_FILE("avro"),
  PARQUET_FILE("parquet"),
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

  Encoding baseline() {
    return isFile() ? JSON_FILE : JSON;
  }
}
