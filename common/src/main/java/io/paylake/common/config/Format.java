package io.paylake.common.config;

/** How an input's records are written. */
public enum Format {
  JSON,
  CSV,
  AVRO,
  PARQUET,
  DEBEZIUM_JSON,
  DEBEZIUM_AVRO,
  CANAL_JSON,
  MAXWELL_JSON;

  /** Returns whether a record is a change to a database row, rather than an event. */
  public boolean isChangeLog() {
    return switch (this) {
      case DEBEZIUM_JSON, DEBEZIUM_AVRO, CANAL_JSON, MAXWELL_JSON -> true;
      case JSON, CSV, AVRO, PARQUET -> false;
    };
  }

  public boolean isAvro() {
    return this == AVRO || this == DEBEZIUM_AVRO;
  }

  public boolean isText() {
    return !isAvro() && this != PARQUET;
  }
}
