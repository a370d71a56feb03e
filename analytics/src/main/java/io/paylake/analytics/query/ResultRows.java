package io.paylake.analytics.query;

import java.sql.Array;
import java.sql.Blob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** A statement's result, read one row at a time. */
public final class ResultRows implements AutoCloseable {
  private final PreparedStatement statement;
  private final @Nullable ResultSet results;
  private final ZoneId zone;
  private final Runnable checkEnd;
  private final List<String> columns = new ArrayList<>();

  ResultRows(
      PreparedStatement statement, @Nullable ResultSet results, ZoneId zone, Runnable checkEnd)
      throws SQLException {
    this.checkEnd = checkEnd;
    this.statement = statement;
    this.results = results;
    this.zone = zone;
    if (results != null) {
      var description = results.getMetaData();
      for (int column = 1; column <= description.getColumnCount(); column++) {
        columns.add(description.getColumnLabel(column));
      }
    }
  }

  /** Returns the columns' names: none for a statement that gives no result. */
  public List<String> columns() {
    return columns;
  }

  /** Returns the next row, or null after the last. */
  public @Nullable ResultRow next() {
    try {
      if (results == null || !results.next()) {
        checkEnd.run();
        return null;
      }
      List<@Nullable Object> values = new ArrayList<>(columns.size());
      for (int column = 1; column <= columns.size(); column++) {
        values.add(plain(results.getObject(column)));
      }
      return new ResultRow(columns, values);
    } catch (SQLException e) {
      throw DuckDb.failure(e);
    }
  }

  /** Replaces the driver's own types, which die with the statement. */
  private @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value instanceof OffsetDateTime time) {
      return time.atZoneSameInstant(zone).toOffsetDateTime();
    }
    if (value instanceof Timestamp time) {
      return time.toLocalDateTime();
    }
    if (value instanceof Blob blob) {
      return blob.getBytes(1, Math.toIntExact(blob.length()));
    }
    if (value instanceof Array array) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : Arrays.asList((Object[]) array.getArray())) {
        items.add(plain(item));
      }
      return items;
    }
    if (value instanceof DuckDBStruct struct) {
      return plain(struct.getMap());
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entries.put(plain(entry.getKey()), plain(entry.getValue()));
      }
      return entries;
    }
    return value;
  }

  @Override
  public void close() {
    try {
      statement.close();
    } catch (SQLException e) {
      throw DuckDb.failure(e);
    }
  }
}
