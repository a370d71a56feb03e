package io.paylake.common.config;

/** How an input's records are written. */
public enum Format {
  JSON,
  CSV,
  AVRO,
  PARQUET,
  PROTOBUF,
  WORKBOOK,
  DEBEZIUM_JSON,
  DEBEZIUM_AVRO,
  CANAL_JSON,
  MAXWELL_JSON;

  /** Returns whether a record is a change to a database row, rather than an event. */
  public boolean isChangeLog() {
    return switch (this) {
      case DEBEZIUM_JSON, DEBEZIUM_AVRO, CANAL_JSON, MAXWELL_JSON -> true;
      case JSON, CSV, AVRO, PARQUET, PROTOBUF, WORKBOOK -> false;
    };
  }

  /** Returns whether a message can be read only with a schema that it does not hold. */
  public boolean needsSchema() {
    return this == AVRO || this == DEBEZIUM_AVRO || this == PROTOBUF;
  }

  public boolean isText() {
    return !needsSchema() && !isOnlyOfFiles();
  }

  boolean isOnlyOfFiles() {
    return this == PARQUET || this == WORKBOOK;
  }

  boolean isOnlyOfMessages() {
    return this == DEBEZIUM_AVRO || this == PROTOBUF;
  }
}
