package io.paylake.warehouse.stream;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.Progress;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/**
 * The tables that the stream writes. Each data table records with its commit how many rows of each
 * input it has received, so that a recovery can account for a commit that was only half made.
 */
final class StreamTable {
  static final List<TableName> DATA =
      List.of(
          TableName.ORDERS,
          TableName.PAYMENTS,
          TableName.FAILED_PAYMENTS,
          TableName.ORDER_METRICS,
          TableName.ATTEMPT_METRICS,
          TableName.LATE_RECORDS,
          TableName.REJECTS);

  /** In the order of their commits. */
  static final List<TableName> ALL =
      Stream.concat(DATA.stream(), Stream.of(TableName.PROGRESS, TableName.SEALS)).toList();

  /**
   * A number for each input, and for {@code late_records} one more each: the deferred updates. The
   * payments that are stored go to two tables, and the counts do not say which. So {@code
   * failed_payments} records the rows that {@code progress} does not count yet, and {@code
   * payments} all others.
   */
  static final String RECEIVED = "paylake.stream.received";

  private StreamTable() {}

  /**
   * Returns the failed attempts that are stored ahead of {@code progress} once a commit has reached
   * their table, which it has not yet.
   */
  static long failedAhead(Warehouse warehouse, StreamCommit commit) {
    TypedTable<?> table = warehouse.failedPayments().refresh();
    Map<String, String> properties = table.iceberg().properties();
    boolean ahead =
        CommitMark.sequenceIn(properties)
            > CommitMark.sequenceIn(warehouse.progress().refresh().iceberg().properties());
    return commit.filesOf(table).stream().mapToLong(DataFile::recordCount).sum()
        + (ahead ? beyond(table.name(), properties, Input.PAYMENTS, Counts.ZERO).stored() : 0);
  }

  static String received(TableName table, List<Progress> progress, long failedAhead) {
    long shifted =
        table == TableName.FAILED_PAYMENTS
            ? failedAhead
            : table == TableName.PAYMENTS ? -failedAhead : 0;
    Stream<Long> shares =
        progress.stream()
            .map(
                input ->
                    share(table, input.input(), input.counts())
                        + (input.input() == Input.PAYMENTS ? shifted : 0));
    Stream<Long> deferred =
        table == TableName.LATE_RECORDS
            ? progress.stream().map(input -> input.counts().deferred())
            : Stream.of();
    return Stream.concat(shares, deferred).map(Object::toString).collect(Collectors.joining(","));
  }

  /** Returns what a table has received of an input beyond these counts, as counts. */
  static Counts beyond(TableName table, Map<String, String> properties, Input input, Counts known) {
    String[] received = properties.getOrDefault(RECEIVED, "0,0").split(",", -1);
    int index = List.of(Input.values()).indexOf(input);
    long rows = Long.parseLong(received[index]) - share(table, input, known);
    index += Input.values().length;
    long deferred =
        index < received.length ? Long.parseLong(received[index]) - known.deferred() : 0;
    return switch (table) {
      case LATE_RECORDS -> new Counts(rows + deferred, 0, rows, 0, 0, 0, 0, 0, deferred, 0);
      case REJECTS -> new Counts(rows, 0, 0, 0, 0, rows, 0);
      default -> new Counts(rows, rows, 0, 0, 0, 0, 0);
    };
  }

  private static long share(TableName table, Input input, Counts counts) {
    return switch (table) {
      case ORDERS, PAYMENTS -> TableName.of(input).contains(table) ? counts.stored() : 0;
      case LATE_RECORDS -> counts.late();
      case REJECTS -> counts.rejected();
      case FAILED_PAYMENTS, ORDER_METRICS, ATTEMPT_METRICS, PROGRESS, CORRECTIONS, SEALS -> 0;
    };
  }
}
