package io.paylake.feed.publish;

import static java.util.stream.Collectors.joining;

import io.paylake.feed.publish.MessageKind.Field;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/**
 * The SQL of each database. A row's primary key is a hash of the message's key, whose own fields
 * may be null, too long for an index, or equal under the database's collation.
 */
enum JdbcDialect {
  POSTGRESQL,
  MYSQL;

  static JdbcDialect of(String url) {
    return url.startsWith("jdbc:postgresql:") ? POSTGRESQL : MYSQL;
  }

  /** Returns the driver settings that stand below the user's. */
  Map<String, String> defaults() {
    return this == POSTGRESQL
        ? Map.of(
            "ApplicationName",
            "paylake",
            "reWriteBatchedInserts",
            "true",
            "connectTimeout",
            "10",
            "socketTimeout",
            "60")
        : Map.of(
            "rewriteBatchedStatements",
            "true",
            "connectTimeout",
            "10000",
            "socketTimeout",
            "60000");
  }

  List<String> create(String table, MessageKind kind) {
    String columns =
        kind.fields().stream().map(f -> f.name() + " " + sqlType(f.type())).collect(joining(", "));
    String options = this == MYSQL ? " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" : "";
    return List.of(
        "CREATE TABLE %s (key_hash CHAR(64) PRIMARY KEY, %s)%s".formatted(table, columns, options),
        "CREATE INDEX %1$s_published ON %1$s (published_at)".formatted(table));
  }

  private String sqlType(MessageKind.Type type) {
    return switch (type) {
      case TEXT -> "TEXT";
      case COUNT -> "BIGINT";
      case MONEY -> "DECIMAL(38,4)";
      case TIME -> this == POSTGRESQL ? "TIMESTAMPTZ" : "DATETIME(3)";
      case FLAG -> "BOOLEAN";
      case OBJECT -> "JSON";
    };
  }

  String upsert(String table, List<Field> fields) {
    String update = this == POSTGRESQL ? "%1$s = EXCLUDED.%1$s" : "%1$s = VALUES(%1$s)";
    return "INSERT INTO %s (key_hash, %s) VALUES (?, %s) %s %s"
        .formatted(
            table,
            names(fields),
            fields.stream()
                .map(
                    field ->
                        this == POSTGRESQL && field.type() == MessageKind.Type.OBJECT
                            ? "?::json"
                            : "?")
                .collect(joining(", ")),
            this == POSTGRESQL ? "ON CONFLICT (key_hash) DO UPDATE SET" : "ON DUPLICATE KEY UPDATE",
            fields.stream().map(field -> update.formatted(field.name())).collect(joining(", ")));
  }

  static String names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(joining(", "));
  }

  /** Returns a field's value as the driver takes it. */
  Object parameter(Object value) {
    if (value instanceof Instant time) {
      var utc = time.atOffset(ZoneOffset.UTC);
      return this == POSTGRESQL ? utc : utc.toLocalDateTime();
    }
    if (value instanceof String text && this == POSTGRESQL) {
      // Its text cannot hold NUL, and one such id must not stop the feed.
      return text.replace('\0', '\uFFFD');
    }
    return value instanceof Map ? FeedMessage.json(value) : value;
  }
}
