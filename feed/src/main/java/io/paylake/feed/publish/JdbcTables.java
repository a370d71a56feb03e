package io.paylake.feed.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.LiveConfig;
import io.paylake.feed.publish.MessageKind.Field;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;

/** One connection to the feed's tables. After a failure it is closed, and a new one is made. */
final class JdbcTables implements AutoCloseable {
  private static final Map<String, String> DRIVERS =
      Map.of(
          "postgresql", "org.postgresql.Driver",
          "mariadb", "org.mariadb.jdbc.Driver",
          "mysql", "com.mysql.cj.jdbc.Driver");
  private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02");

  private final String prefix;
  private final JdbcDialect dialect;
  private final Connection connection;
  private final Map<MessageKind, List<Field>> columns = new EnumMap<>(MessageKind.class);

  JdbcTables(LiveConfig.Jdbc jdbc) throws SQLException {
    this.prefix = jdbc.tablePrefix();
    this.dialect = JdbcDialect.of(jdbc.url());
    var properties = new Properties();
    properties.putAll(dialect.defaults());
    properties.putAll(jdbc.properties().values());
    this.connection = driver(jdbc).connect(jdbc.url(), properties);
    if (connection == null) {
      throw new SQLException("The driver cannot read this URL.");
    }
  }

  /** DriverManager would not see a driver in a Flink job's own class loader. */
  private static Driver driver(LiveConfig.Jdbc jdbc) {
    String name = DRIVERS.get(jdbc.url().split(":", 3)[1]);
    try {
      return Class.forName(name).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new ConfigException(
          ("live.jdbc.url is \"%s\", whose driver %s is not shipped with paylake. Download its jar"
                  + " and name it in PAYLAKE_CLASSPATH.")
              .formatted(jdbc, name));
    }
  }

  /** Creates only what is missing, so that a user who may not create tables can use them. */
  void createMissing(Set<MessageKind> kinds) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (MessageKind kind : kinds) {
        try {
          statement.execute(
              "SELECT key_hash, %s FROM %s WHERE 1 = 0"
                  .formatted(JdbcDialect.names(columnsOf(kind)), table(kind)));
        } catch (SQLException e) {
          if (!NO_SUCH_TABLE.contains(String.valueOf(e.getSQLState()))) {
            throw e;
          }
          for (String sql : dialect.create(table(kind), kind)) {
            statement.execute(sql);
          }
        }
      }
    }
  }

  /**
   * Returns a kind's fields, less the optional ones that its table lacks. The table is the user's
   * to alter.
   */
  private List<Field> columnsOf(MessageKind kind) throws SQLException {
    List<Field> fields = columns.get(kind);
    if (fields == null) {
      Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      try (Statement statement = connection.createStatement();
          ResultSet none =
              statement.executeQuery("SELECT * FROM %s WHERE 1 = 0".formatted(table(kind)))) {
        for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
          present.add(none.getMetaData().getColumnName(column));
        }
      }
      fields =
          kind.fields().stream()
              .filter(field -> !field.optional() || present.contains(field.name()))
              .toList();
      columns.put(kind, fields);
    }
    return fields;
  }

  /** Stores messages with distinct keys, in one transaction. */
  void upsert(Collection<FeedMessage> messages) throws SQLException {
    connection.setAutoCommit(false);
    for (var ofKind : messages.stream().collect(groupingBy(FeedMessage::kind)).entrySet()) {
      upsert(ofKind.getKey(), ofKind.getValue());
    }
    connection.commit();
  }

  private void upsert(MessageKind kind, List<FeedMessage> messages) throws SQLException {
    List<Field> fields = columnsOf(kind);
    int[] places = fields.stream().mapToInt(kind.fields()::indexOf).toArray();
    try (PreparedStatement upsert =
        connection.prepareStatement(dialect.upsert(table(kind), fields))) {
      for (FeedMessage message : messages) {
        int index = 1;
        upsert.setString(index++, sha256(message.key()));
        for (int place : places) {
          Object value = message.values().get(place);
          upsert.setObject(index++, value == null ? null : dialect.parameter(value));
        }
        upsert.addBatch();
      }
      upsert.executeBatch();
    }
  }

  void recall(long since, FeedWriter.Memory memory) throws SQLException {
    for (MessageKind kind : List.of(MessageKind.UNPAID_ALERTS, MessageKind.UNPAID_BY_USER)) {
      String sql =
          "SELECT %s FROM %s WHERE published_at >= ?"
              .formatted(JdbcDialect.names(kind.keyFields()), table(kind));
      try (PreparedStatement select = connection.prepareStatement(sql)) {
        select.setObject(1, dialect.parameter(Instant.ofEpochMilli(since)));
        try (ResultSet rows = select.executeQuery()) {
          while (rows.next()) {
            if (kind == MessageKind.UNPAID_ALERTS) {
              memory.alerted(rows.getString("order_id"));
            } else {
              memory.listed(minute(rows).toEpochMilli(), rows.getString("user_id"));
            }
          }
        }
      }
    }
  }

  private Instant minute(ResultSet row) throws SQLException {
    return dialect == JdbcDialect.POSTGRESQL
        ? row.getObject("minute", OffsetDateTime.class).toInstant()
        : row.getObject("minute", LocalDateTime.class).toInstant(ZoneOffset.UTC);
  }

  private String table(MessageKind kind) {
    return prefix + kind.label();
  }

  private static String sha256(String key) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
