package io.paylake.join.metrics;

import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.join.commit.TableRows;
import io.paylake.join.commit.TableRowsCodec;
import io.paylake.warehouse.stream.Handover;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Adds the steps from the rows that leave the join to those of the two tables of metrics. */
public final class MinuteMetricsSteps {
  private MinuteMetricsSteps() {}

  public static DataStream<TableRows> ofOrders(
      DataStream<TableRows> closed, Rules rules, @Nullable Handover handover) {
    return closed
        .transform("tally orders", PartialTally.TYPE, new TallyOrders(rules))
        .uid("tally-orders")
        .keyBy(partial -> partial.minute() + partial.userBucket(), Types.LONG)
        .transform("count users", PartialTally.TYPE, MergeTallies.operator(rules, handover))
        .uid("count-users")
        .keyBy(PartialTally::minute, Types.LONG)
        .transform("sum minutes", PartialTally.TYPE, MergeTallies.operator(rules, handover))
        .uid("sum-minutes")
        .setParallelism(1)
        .map(whole -> toRows(whole, rules), TableRowsCodec.TYPE)
        .name("metric rows")
        .uid("metric-rows")
        .setParallelism(1);
  }

  public static DataStream<TableRows> ofAttempts(
      DataStream<TableRows> closed, Rules rules, @Nullable Handover handover) {
    return closed
        .transform("tally attempts", SumAttempts.TYPE, new TallyAttempts())
        .uid("tally-attempts")
        .keyBy(sums -> sums.group().minute(), Types.LONG)
        .transform("sum attempts", TableRowsCodec.TYPE, SumAttempts.operator(rules, handover))
        .uid("sum-attempts")
        .setParallelism(1);
  }

  private static TableRows toRows(PartialTally whole, Rules rules) {
    var tally = new Tally(rules);
    tally.merge(whole.tally());
    var rows = TableRows.empty();
    rows.metrics().addAll(tally.finish());
    return rows;
  }
}
