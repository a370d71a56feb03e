package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.analytics.reporting.FailureCoverage;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** The warehouse at one consistent point. All cards of a page are read from the same one. */
final class Moment {
  private static final long NEWEST_MILLIS = 15 * Times.MINUTE;

  private final Warehouse warehouse;
  private final WarehouseSnapshot pinned;
  private final @Nullable TimeSpan stored;
  private final @Nullable TimeSpan storedAttempts;
  private final @Nullable OpenFigures open;
  private final @Nullable ProgressRow lastCommit;
  private final FailureCoverage failures;
  private final Map<String, List<DataFile>> planned = new ConcurrentHashMap<>();

  Moment(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.pinned = pin(warehouse);
    this.open = pinned.openFigures().orElse(null);
    this.stored = TimeSpan.ofMetrics(pinned, TableName.ORDER_METRICS).orElse(null);
    this.storedAttempts = TimeSpan.ofMetrics(pinned, TableName.ATTEMPT_METRICS).orElse(stored);
    this.lastCommit =
        StreamStatus.read(warehouse).latest().values().stream().findAny().orElse(null);
    var mappings = new MappingHistory(warehouse.seals(), warehouse.corrections());
    this.failures = FailureCoverage.of(warehouse.config(), mappings.othersThan(warehouse.config()));
  }

  private static WarehouseSnapshot pin(Warehouse warehouse) {
    return WarehouseSnapshot.of(warehouse, EnumSet.allOf(TableName.class));
  }

  /** Returns a text that is the same for two states only if they read the same. */
  static String idOf(Warehouse warehouse) {
    WarehouseSnapshot pinned = pin(warehouse);
    long hash = warehouse.settings().toJson().hashCode();
    for (TableName name : TableName.values()) {
      Snapshot snapshot = pinned.snapshot(name);
      hash = 31 * hash + (snapshot == null ? 0 : snapshot.snapshotId());
    }
    return Long.toHexString(hash);
  }

  Warehouse warehouse() {
    return warehouse;
  }

  Settings settings() {
    return warehouse.settings();
  }

  FailureCoverage failures() {
    return failures;
  }

  /** Returns the minutes from the first stored order to the last, if there is one. */
  @Nullable TimeSpan stored() {
    return stored;
  }

  /** Attempts are stored later than orders, and go on after the last of them. */
  @Nullable TimeSpan stored(Input input) {
    return input == Input.ORDERS ? stored : storedAttempts;
  }

  @Nullable OpenFigures open() {
    return open;
  }

  @Nullable ProgressRow lastCommit() {
    return lastCommit;
  }

  /** Returns the last minutes that the stream has read, or null if it has left no open figures. */
  @Nullable TimeSpan newestMinutes() {
    if (open == null || lastCommit == null) {
      return null;
    }
    long committedAt = lastCommit.committedAt();
    long newest =
        Stream.concat(open.orders().stream(), open.attempts().stream())
            .mapToLong(OpenFigures.Row::minute)
            .filter(minute -> minute <= committedAt)
            .reduce(Math.min(lastCommit.progress().joinWatermark(), committedAt), Math::max);
    long end = Times.minuteOf(newest == Times.NONE ? committedAt : newest) + Times.MINUTE;
    return new TimeSpan(end - NEWEST_MILLIS, end);
  }

  List<DataFile> files(TableName table, Expression filter) {
    return planned.computeIfAbsent(
        table + " " + filter, unused -> pinned.settledFiles(table, filter));
  }

  /** Returns all that a view can be filtered by. */
  List<Dimension> dimensions() {
    List<Dimension> all = new ArrayList<>();
    settings().orderDimensions().forEach(name -> all.add(Dimension.ofOrders(name)));
    all.add(Dimension.CURRENCY);
    settings().paymentDimensions().forEach(name -> all.add(Dimension.ofPayments(name)));
    return all;
  }
}
