package io.paylake.warehouse.upkeep;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.RetentionConfig;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which rows are too old to keep. It goes by whole UTC days, as partitions do. */
record Retention(WarehouseSnapshot pinned, RetentionConfig config, Rules rules, long now) {

  /**
   * The rows of one table that may go.
   *
   * @param before rows from this time on stay
   * @param spared the older rows that stay too; null when none does and all count alike
   * @param countedAs the input whose counts speak of a row, if any
   * @param wholeFrom the time from which the answer is still whole
   */
  record Rule(
      long before,
      @Nullable Predicate<Object> spared,
      Function<@Nullable Object, @Nullable Input> countedAs,
      long wholeFrom) {
    Rule(long before, Predicate<Object> spared) {
      this(before, spared, row -> null, before);
    }
  }

  Rule ruleFor(TypedTable<?> table) {
    long facts = factsCutoff();
    return switch (table.name()) {
      case ORDERS -> new Rule(facts, null, row -> Input.ORDERS, facts);
      // The first orders that stay may have been paid just before they were placed.
      case PAYMENTS, FAILED_PAYMENTS ->
          new Rule(facts - rules.skewMillis(), null, row -> Input.PAYMENTS, facts);
      case ORDER_METRICS, ATTEMPT_METRICS -> new Rule(facts, null, row -> null, facts);
      case LATE_RECORDS ->
          new Rule(cutoff(config.lateRecordsMillis()), row -> ((LateRow) row).appliedBy() == null);
      case REJECTS -> rejects(cutoff(config.rejectsMillis()), facts);
      case PROGRESS -> progress(table, cutoff(config.progressMillis()));
      case CORRECTIONS, SEALS -> new Rule(0, row -> true);
    };
  }

  private long cutoff(long millis) {
    return startOfDay(now - Math.min(millis, now));
  }

  /** Facts stay while the stream or a run may still need them to judge or dedupe a newer one. */
  private long factsCutoff() {
    long frontier = Frontier.in(pinned.table(TableName.SEALS).iceberg().properties());
    long needed = Math.max(0, Math.max(0, frontier) - rules.horizonMillis());
    return Math.min(cutoff(config.factsMillis()), startOfDay(needed));
  }

  /** A conflict makes later copies repeats, so it lives as long as the facts around it. */
  private Rule rejects(long before, long facts) {
    return new Rule(
        before,
        row -> {
          Fact conflict = ((RejectRow) row).reject().conflict();
          return conflict != null && conflict.time() >= facts - rules.horizonMillis();
        },
        row -> row instanceof RejectRow r && r.writtenBy() == null ? r.reject().input() : null,
        before);
  }

  /** The counts are running totals, so of an epoch's old commits only the last is needed. */
  private Rule progress(TypedTable<?> table, long before) {
    Map<Long, Long> lastOfEpoch = new HashMap<>();
    for (Object row : table.rows(0, before)) {
      var commit = (ProgressRow) row;
      lastOfEpoch.merge(commit.epoch(), commit.sequence(), Math::max);
    }
    return new Rule(
        before,
        row ->
            row instanceof ProgressRow commit
                && commit.sequence() >= lastOfEpoch.getOrDefault(commit.epoch(), 0L));
  }

  private static long startOfDay(long time) {
    return time - time % Times.DAY;
  }
}
