package io.paylake.warehouse;

import io.paylake.common.Input;
import io.paylake.common.Outcome;
import io.paylake.common.PerInput;
import io.paylake.warehouse.table.Columns;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Renames the dimensions of an earlier format whose names this one has given to columns of its own.
 */
public final class DisplacedDimensions {
  private static final String PREFIX = "source_";
  private static final PerInput<Set<String>> TAKEN =
      PerInput.of(
          input ->
              switch (input) {
                case ORDERS ->
                    Stream.concat(
                            Stream.of("outcome", "version_cancelled"),
                            Stream.of(Outcome.values()).map(Outcome::countColumn))
                        .collect(Collectors.toSet());
                case PAYMENTS ->
                    Set.of(
                        "failure",
                        "succeeded",
                        "failed",
                        "succeeded_amount",
                        "failed_amount",
                        "pay_date");
              });

  private DisplacedDimensions() {}

  /** Returns the name that a stored dimension has now. */
  static String currentName(Input input, String stored) {
    return TAKEN.get(input).contains(stored.toLowerCase(Locale.ROOT)) ? PREFIX + stored : stored;
  }

  /** Returns the name under which an earlier format may have stored a dimension. */
  public static String formerName(Input input, String current) {
    String stem = current.startsWith(PREFIX) ? current.substring(PREFIX.length()) : current;
    return currentName(input, stem).equals(current) ? stem : current;
  }

  /** Returns a table's column, renamed if it is such a dimension. */
  static NestedField current(TableName table, NestedField column) {
    Input input = table == TableName.PAYMENTS ? Input.PAYMENTS : Input.ORDERS;
    boolean isOld = Columns.DIMENSION_DOC.equals(column.doc()) && !table.isNewerThanFormatOne();
    return isOld
        ? NestedField.from(column).withName(currentName(input, column.name())).build()
        : column;
  }
}
