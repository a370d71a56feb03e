package io.paylake.join;

import static io.paylake.join.flow.ReportCodec.REPORTS;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.ingest.delivery.Delivery;
import io.paylake.ingest.delivery.DeliveryCodec;
import io.paylake.ingest.delivery.Shards;
import io.paylake.ingest.source.ReadPlan;
import io.paylake.ingest.source.Sources;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.commit.Committer;
import io.paylake.join.commit.TableHandles;
import io.paylake.join.commit.WriteRows;
import io.paylake.join.flow.Report;
import io.paylake.join.flow.ReportCodec;
import io.paylake.join.flow.Rows;
import io.paylake.join.flow.RowsCodec;
import io.paylake.join.interval.IntervalJoin;
import io.paylake.join.live.LiveSteps;
import io.paylake.join.metrics.MinuteMetricsSteps;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.stream.Submission;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The streaming topology. Savepoints depend on its uids.
 *
 * @param acceptGap whether to go on when Kafka has deleted records that were not yet read
 */
public record StreamJob(
    Config config, RunMode mode, boolean acceptGap, StartPoint start, TableHandles tables) {

  /** An accumulator: the rows read since the job last started or restarted. */
  public static final String ROWS_READ = "paylake.rowsRead";

  public void addTo(StreamExecutionEnvironment env, Submission submission) {
    var orders = read(env, Input.ORDERS);
    var payments = read(env, Input.PAYMENTS);
    var join =
        new IntervalJoin(config.rules(), mode, start.clock(), LiveSteps.observers(config, mode));
    var joined =
        orders
            .union(payments)
            .keyBy(delivery -> Shards.key(((Delivery.ForShard) delivery).shard()), Types.INT)
            .transform("interval join", RowsCodec.TYPE, join)
            .uid("interval-join");
    var metrics = MinuteMetricsSteps.of(joined, config.rules());
    LiveSteps.publish(config, joined, metrics);

    write(joined, "facts")
        .union(
            write(metrics, "metrics"),
            write(orders.getSideOutput(Dispatch.BYPASS), "orders-bypass"),
            write(payments.getSideOutput(Dispatch.BYPASS), "payments-bypass"),
            orders.getSideOutput(REPORTS),
            payments.getSideOutput(REPORTS),
            joined.getSideOutput(REPORTS))
        .transform(
            "commit",
            Types.VOID,
            new Committer(config, start.fresh(), submission, start.outdated()))
        .uid(Committer.UID)
        .setParallelism(1)
        .setMaxParallelism(1);
  }

  private SingleOutputStreamOperator<Delivery> read(StreamExecutionEnvironment env, Input input) {
    var plan = new ReadPlan(config, input, mode, acceptGap, start.fresh().positions(input));
    var source = Sources.read(env, plan);
    return source
        .transform("dispatch", DeliveryCodec.TYPE, new Dispatch(input))
        .uid(input.label() + "-dispatch")
        .setParallelism(source.getParallelism());
  }

  private DataStream<Report> write(DataStream<Rows> rows, String name) {
    return rows.transform("write " + name, ReportCodec.TYPE, new WriteRows(tables))
        .uid("write-" + name)
        .setParallelism(rows.getParallelism());
  }
}
