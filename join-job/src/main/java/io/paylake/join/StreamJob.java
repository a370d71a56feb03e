package io.paylake.join;

import static io.paylake.join.commit.SubtaskReportCodec.REPORTS;

import io.paylake.common.Pseudonyms;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.feed.FeedSteps;
import io.paylake.feed.alert.AlertSteps;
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
import io.paylake.warehouse.KnownFiles;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.Submission;
import java.util.ArrayList;
import java.util.List;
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
public record StreamJob(
    Config config, RunOptions options, StartPoint start, TableHandles tables, Pseudonyms inState) {

  /** An accumulator: the rows read since the job last started or restarted. */
  public static final String ROWS_READ = "paylake.rowsRead";

  public void addTo(StreamExecutionEnvironment env, Submission submission) {
    List<SingleOutputStreamOperator<SourceElement>> blocks =
        config.blocks().stream().map(block -> read(env, block)).toList();
    var join =
        new IntervalJoin(
            config.rules(),
            options.mode(),
            start.clock(),
            start.handover(),
            AlertSteps.observers(
                config,
                options.mode(),
                tables.erased(),
                FeedSteps.observers(config, options.mode())));
    var joined =
        union(blocks)
            .keyBy(element -> Shards.key(((SourceElement.ForShard) element).shard()), Types.INT)
            .transform("interval join", TableRowsCodec.TYPE, join)
            .uid("interval-join");
    var metrics = MinuteMetricsSteps.ofOrders(joined, config.rules(), start.handover());
    var attempts = MinuteMetricsSteps.ofAttempts(joined, config.rules(), start.handover());
    FeedSteps.publish(
        config, tables.erased(), start.handover(), joined, metrics, TableRows::metrics);

    List<DataStream<SubtaskReport>> reports =
        new ArrayList<>(
            List.of(
                write(joined, "facts"),
                write(metrics, "metrics"),
                write(attempts, "attempts"),
                joined.getSideOutput(REPORTS)));
    AlertSteps.announce(config, options.mode(), tables.erased(), start.folder(), joined)
        .ifPresent(incidents -> reports.add(report(incidents)));
    for (int index = 0; index < blocks.size(); index++) {
      String name = config.blocks().get(index).id() + "-bypass";
      reports.add(write(blocks.get(index).getSideOutput(SourceDispatcher.BYPASS), name));
      reports.add(blocks.get(index).getSideOutput(REPORTS));
    }
    union(reports)
        .transform(
            "commit",
            Types.VOID,
            new Committer(
                config,
                start.fresh(),
                submission,
                start.outdated(),
                start.lastHold(),
                tables.erased()))
        .uid(Committer.UID)
        .setParallelism(1)
        .setMaxParallelism(1);
  }

  private SingleOutputStreamOperator<SourceElement> read(
      StreamExecutionEnvironment env, BlockConfig block) {
    var plan =
        new ReadPlan(
            config,
            block,
            options.mode(),
            options.acceptGap(),
            start.fresh().positions(block.input()),
            start.clock().watermark(),
            new KnownFiles(config),
            inState);
    var source = Sources.read(env, plan);
    return source
        .transform("dispatch", SourceElementCodec.TYPE, new SourceDispatcher(block.input()))
        .uid(block.id() + "-dispatch")
        .setParallelism(source.getParallelism());
  }

  private static DataStream<SubtaskReport> report(DataStream<String> incidents) {
    return incidents
        .<SubtaskReport>map(
            sentence -> new SubtaskReport.Provisional(OpenFigures.ofIncidents(List.of(sentence))),
            SubtaskReportCodec.TYPE)
        .name("open incidents")
        .uid("open-incidents")
        .setParallelism(1)
        .setMaxParallelism(1);
  }

  private static <T> DataStream<T> union(List<? extends DataStream<T>> streams) {
    DataStream<T> all = streams.get(0);
    for (DataStream<T> other : streams.subList(1, streams.size())) {
      all = all.union(other);
    }
    return all;
  }

  private DataStream<SubtaskReport> write(DataStream<TableRows> rows, String name) {
    return rows.transform("write " + name, SubtaskReportCodec.TYPE, new DataFileWriter(tables))
        .uid("write-" + name)
        .setParallelism(rows.getParallelism());
  }
}
