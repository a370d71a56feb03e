package io.paylake.warehouse.stream;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.Progress;
import io.paylake.warehouse.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables that the stream writes. Each data table records with its commit how many rows of each
 * input it has received, so that a recovery can account for a commit that was only half made.
 */
final class StreamTable {
  static final List<TableName> DATA =
      List.of(
          TableName.ORDERS,
          TableName.PAYMENTS,
          TableName.ORDER_METRICS,
          TableName.LATE_RECORDS,
          TableName.REJECTS);

  /** In the order of their commits. */
  static final List<TableName> ALL =
      Stream.concat(DATA.stream(), Stream.of(TableName.PROGRESS, TableName.SEALS)).toList();

  static final String RECEIVED = "paylake.stream.received";

  private StreamTable() {}

  static String received(TableName table, List<Progress> progress) {
    return progress.stream()
        .map(input -> Long.toString(share(table, input.input(), input.counts())))
        .collect(Collectors.joining(","));
  }

  /** Returns what a table has received of an input beyond these counts, as counts. */
  static Counts beyond(TableName table, Map<String, String> properties, Input input, Counts known) {
    String[] received = properties.getOrDefault(RECEIVED, "0,0").split(",", 2);
    long rows =
        Long.parseLong(received[List.of(Input.values()).indexOf(input)])
            - share(table, input, known);
    return switch (table) {
      case LATE_RECORDS -> new Counts(rows, 0, rows, 0, 0, 0, 0);
      case REJECTS -> new Counts(rows, 0, 0, 0, 0, rows, 0);
      default -> new Counts(rows, rows, 0, 0, 0, 0, 0);
    };
  }

  private static long share(TableName table, Input input, Counts counts) {
    return switch (table) {
      case ORDERS, PAYMENTS -> table == TableName.of(input) ? counts.stored() : 0;
      case LATE_RECORDS -> counts.late();
      case REJECTS -> counts.rejected();
      case ORDER_METRICS, PROGRESS, CORRECTIONS, SEALS -> 0;
    };
  }
}
