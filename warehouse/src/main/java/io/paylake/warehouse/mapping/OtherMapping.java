package io.paylake.warehouse.mapping;

import io.paylake.common.config.BlockConfig;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;

/**
 * Whole hours in which a block was stored under another mapping than the configured one. The
 * extremes of a long set no bound.
 *
 * @param changes each setting that differs, in words
 * @param movesTimes whether the configured mapping may give the rows other times
 * @param changesIds whether it may give them other ids of their own
 */
public record OtherMapping(
    BlockConfig block,
    long from,
    long until,
    List<String> changes,
    boolean movesTimes,
    boolean changesIds) {
  /** Returns the stretches that hold any record. */
  public static List<OtherMapping> in(Warehouse warehouse) {
    return MappingHistory.of(warehouse).othersThan(warehouse.config()).stream()
        .filter(each -> each.holdsRecords(warehouse))
        .toList();
  }

  /** Names the settings that differ. */
  public static String describe(List<OtherMapping> others) {
    return others.stream()
        .flatMap(each -> each.changes.stream())
        .distinct()
        .collect(Collectors.joining("; "));
  }

  /** Says what to do about so many hours. */
  public static String advice(long hours, List<OtherMapping> others) {
    return "%s stored under another mapping: %s. \"paylake restate\" reads them again, and \"paylake restate --accept\" keeps them as they are."
        .formatted(hours == 1 ? "1 hour is" : "%,d hours are".formatted(hours), describe(others));
  }

  private boolean holdsRecords(Warehouse warehouse) {
    var pending =
        Expressions.and(
            Expressions.isNull("applied_by"), TypedTable.between("event_time", from, until));
    return warehouse.recordTables().stream()
            .anyMatch(
                table ->
                    !table
                        .files(TypedTable.between(table.layout().timeColumn(), from, until))
                        .isEmpty())
        || !warehouse.lateRecords().files(pending).isEmpty()
        || (until > warehouse.frontier().read()
            && StreamStatus.read(warehouse).latest().values().stream()
                .anyMatch(row -> row.progress().counts().open() > 0));
  }
}
