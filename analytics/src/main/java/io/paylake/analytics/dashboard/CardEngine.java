package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.Database;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.stream.OpenFigures;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Runs cards in one DuckDB, in turn. It keeps the results of recent subqueries as tables, so a card
 * reads files only if no card before it has had the same subquery over the same files.
 */
final class CardEngine implements AutoCloseable {
  private static final int MOST_RESULTS = 64;
  private static final long MOST_ROWS = 10_000_000;

  private final Lock turn = new ReentrantLock(true);
  private final Map<Key, Result> results = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Database database;
  private long resultsMade;

  private record Key(String sql, Settings settings, Set<String> files) {}

  private record Result(String table, long rows) {}

  /** Gives a reader the database, and a statement with the card's rows. */
  <T> T run(Moment moment, Card card, BiFunction<Database, String, T> reader) {
    return run(
        moment,
        open -> {
          try {
            return reader.apply(
                open, card.sql(subquery -> "FROM " + resultOf(subquery, moment, open)));
          } finally {
            dropOldest(open);
          }
        });
  }

  /** Gives a reader the whole warehouse. */
  <T> T run(Moment moment, Function<Database, T> reader) {
    turn.lock();
    try {
      if (database == null) {
        database = Database.over(moment.warehouse());
        database.execute("SET memory_limit = '1GB'");
        // The cards put the smaller side of a join on the right. DuckDB's guesses at the sizes
        // of filtered Parquet files would swap them, which doubles the time.
        database.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'");
      }
      database.moveTo(
          moment.warehouse(), Objects.requireNonNullElse(moment.open(), OpenFigures.NONE));
      return reader.apply(database);
    } finally {
      if (database != null) {
        database.limitTo(Map.of());
      }
      turn.unlock();
    }
  }

  private String resultOf(Subquery subquery, Moment moment, Database open) {
    Map<TableName, List<DataFile>> files = new EnumMap<>(TableName.class);
    subquery.reads().forEach((table, filter) -> files.put(table, moment.files(table, filter)));
    Set<String> locations =
        files.values().stream()
            .flatMap(List::stream)
            .map(DataFile::location)
            .collect(Collectors.toSet());
    var key = new Key(subquery.sql(), moment.settings(), locations);
    Result result = results.get(key);
    if (result == null) {
      String table = "result_" + resultsMade++;
      open.limitTo(files);
      open.execute("CREATE TABLE " + table + " AS " + subquery.sql());
      result = new Result(table, open.number("SELECT count(*) FROM " + table));
      results.put(key, result);
    }
    open.limitTo(Map.of());
    return result.table;
  }

  private void dropOldest(Database open) {
    long rows = results.values().stream().mapToLong(Result::rows).sum();
    Iterator<Result> oldestFirst = results.values().iterator();
    while (results.size() > MOST_RESULTS || (rows > MOST_ROWS && results.size() > 2)) {
      Result oldest = oldestFirst.next();
      oldestFirst.remove();
      rows -= oldest.rows;
      open.execute("DROP TABLE " + oldest.table);
    }
  }

  @Override
  public void close() {
    turn.lock();
    try {
      if (database != null) {
        database.close();
      }
    } finally {
      turn.unlock();
    }
  }
}
