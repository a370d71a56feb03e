package io.paylake.join;

import static io.paylake.join.commit.SubtaskReportCodec.REPORTS;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.feed.FeedSteps;
import io.paylake.ingest.element.Shards;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.element.SourceElementCodec;
import io.paylake.ingest.source.ReadPlan;
import io.paylake.ingest.source.Sources;
import io.paylake.join.commit.Committer;
import io.paylake.join.commit.DataFileWriter;
import io.paylake.join.commit.SubtaskReport;
import io.paylake.join.commit.SubtaskReportCodec;
import io.paylake.join.commit.TableHandles;
import io.paylake.join.commit.TableRows;
import io.paylake.join.commit.TableRowsCodec;
import io.paylake.join.interval.IntervalJoin;
import io.paylake.join.metrics.MinuteMetricsSteps;
import io.paylake.join.start.RunOptions;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.stream.Submission;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The streaming topology. Savepoints depend on its uids.
 *
 * <p>{@link Sources} decode each record and send it to its shard, where {@link IntervalJoin} holds
 * it until it is due. {@link DataFileWriter} writes the finished rows to files. When a checkpoint
 * completes, {@link Committer} commits those files, and seals the hours that are complete.
 */
public record StreamJob(Config config, RunOptions options, StartPoint start, TableHandles tables) {

  /** An accumulator: the rows read since the job last started or restarted. */
  public static final String ROWS_READ = "paylake.rowsRead";

  public void addTo(StreamExecutionEnvironment env, Submission submission) {
    var orders = read(env, Input.ORDERS);
    var payments = read(env, Input.PAYMENTS);
    var join =
        new IntervalJoin(
            config.rules(),
            options.mode(),
            start.clock(),
            FeedSteps.observers(config, options.mode()));
    var joined =
        orders
            .union(payments)
            .keyBy(element -> Shards.key(((SourceElement.ForShard) element).shard()), Types.INT)
            .transform("interval join", TableRowsCodec.TYPE, join)
            .uid("interval-join");
    var metrics = MinuteMetricsSteps.of(joined, config.rules());
    FeedSteps.publish(config, joined, metrics, TableRows::metrics);

    write(joined, "facts")
        .union(
            write(metrics, "metrics"),
            write(orders.getSideOutput(SourceDispatcher.BYPASS), "orders-bypass"),
            write(payments.getSideOutput(SourceDispatcher.BYPASS), "payments-bypass"),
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

  private SingleOutputStreamOperator<SourceElement> read(
      StreamExecutionEnvironment env, Input input) {
    var plan =
        new ReadPlan(
            config, input, options.mode(), options.acceptGap(), start.fresh().positions(input));
    var source = Sources.read(env, plan);
    return source
        .transform("dispatch", SourceElementCodec.TYPE, new SourceDispatcher(input))
        .uid(input.label() + "-dispatch")
        .setParallelism(source.getParallelism());
  }

  private DataStream<SubtaskReport> write(DataStream<TableRows> rows, String name) {
    return rows.transform("write " + name, SubtaskReportCodec.TYPE, new DataFileWriter(tables))
        .uid("write-" + name)
        .setParallelism(rows.getParallelism());
  }
}
