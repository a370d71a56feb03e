package io.paylake.analytics.reporting;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The page's data as JSON. An answer is kept until a table that it came from has a new snapshot.
 * Users are apart from the rest because only they need a scan of {@code orders}.
 */
final class DashboardData {
  static final String DEFAULT_RANGE = "24h";

  private static final List<String> RANGES = List.of("1h", "6h", "24h", "7d", "30d", "all");
  private static final int MOST_GROUPS = 8;

  // Amounts are strings, since JavaScript would round them as numbers.
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .withConfigOverride(
              BigDecimal.class,
              type -> type.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING)))
          .build();

  private final Config config;
  private final Map<List<String>, Answer> answers = new ConcurrentHashMap<>();

  private record Answer(List<Long> snapshots, String json) {}

  record Figures(
      String timeZone,
      long windowMillis,
      List<String> ranges,
      List<String> dimensions,
      TimeAxis axis,
      OrderFigures sales,
      LatenessFigures repairs,
      List<InputHealth> inputs) {}

  record Users(TimeAxis axis, UserFigures buyers) {}

  DashboardData(Config config) {
    this.config = config;
  }

  /** An empty dimension stands for the first, if there is one. */
  String figures(String range, String dimension) {
    return answer(
        List.of("figures", range, dimension),
        List.of(TableName.values()),
        database -> {
          Settings settings = database.settings();
          List<String> dimensions = settings.orderDimensions();
          String by =
              dimension.isEmpty() ? dimensions.stream().findFirst().orElse(null) : dimension;
          TimeAxis axis = axis(database, range);
          return new Figures(
              settings.timeZone().getId(),
              settings.rules().windowMillis(),
              RANGES,
              dimensions,
              axis,
              OrderFigures.read(database, axis, by, MOST_GROUPS),
              LatenessFigures.read(database, axis),
              InputHealth.read(database));
        });
  }

  String users(String range) {
    return answer(
        List.of("users", range),
        List.of(TableName.ORDERS, TableName.ORDER_METRICS),
        database -> {
          TimeAxis axis = axis(database, range);
          return new Users(axis, UserFigures.read(database, axis));
        });
  }

  private String answer(List<String> key, List<TableName> from, Function<Database, Object> read) {
    try (Database database = Database.open(config)) {
      List<Long> snapshots =
          from.stream().map(name -> id(database.pinned().snapshot(name))).toList();
      // Requests for one key take turns, so that two tabs share the work.
      Answer answer =
          answers.compute(
              key,
              (unused, kept) ->
                  kept != null && kept.snapshots().equals(snapshots)
                      ? kept
                      : new Answer(snapshots, json(read.apply(database))));
      return answer.json();
    }
  }

  private static long id(@Nullable Snapshot snapshot) {
    return snapshot == null ? 0 : snapshot.snapshotId();
  }

  private static String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A range ends at the newest stored order, so that old data shows as well as live data does. */
  private static TimeAxis axis(Database database, String range) {
    if (!RANGES.contains(range)) {
      throw new ConfigException("The range must be one of " + String.join(", ", RANGES) + ".");
    }
    TimeSpan stored = TimeAxis.stored(database).orElse(new TimeSpan(0, Times.MINUTE));
    long length = Durations.parseMillis(range).orElse(stored.to());
    var span = new TimeSpan(Math.max(stored.from(), stored.to() - length), stored.to());
    return TimeAxis.over(span, database.settings().timeZone());
  }
}
