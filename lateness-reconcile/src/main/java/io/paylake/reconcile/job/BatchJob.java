package io.paylake.reconcile.job;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.ingest.flink.CodecType;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.job.StageOperator.Stage;
import io.paylake.reconcile.plan.Plan;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/**
 * The job's topology. It writes files and commits nothing.
 *
 * <pre>
 * route -+-> hash ids -> match hashes -> fetch predecessors -> judge -> carry
 *        +-------------------------------^---------------------^
 * </pre>
 */
public final class BatchJob {
  private static final TypeInformation<Parcel> PARCELS =
      new CodecType<>(Parcel.class, Parcel.CODEC);

  private final Plan plan;

  private BatchJob(Plan plan) {
    this.plan = plan;
  }

  /** Runs the job, on an embedded cluster unless the options or the launcher name another. */
  public static Outcome run(Plan plan, Config config, Map<String, String> overrides) {
    Configuration options = BatchOptions.of(config, plan.sizing().parallelism(), overrides);
    var environment = StreamExecutionEnvironment.getExecutionEnvironment(options);
    var outcome = new Outcome();
    DataStream<Parcel> results = new BatchJob(plan).build(environment);
    try (var parcels = results.executeAndCollect("paylake reconcile")) {
      parcels.forEachRemaining(outcome::add);
    } catch (Exception e) {
      throw failure(e);
    }
    return outcome;
  }

  private DataStream<Parcel> build(StreamExecutionEnvironment environment) {
    int slots = plan.sizing().parallelism();
    int slices = plan.slices().count();
    var start = environment.fromData(PARCELS, new Parcel(Kind.START, 0, new byte[0]));
    var routed = stage("route", slots, Route::run, send(Kind.START, start));
    var records = send(Kind.RECORDS, routed);
    var hashes = stage("hash ids", slices, RepeatSearch::hash, records);
    var matches = stage("match hashes", plan.shards(), HashMatch::run, send(Kind.HASHES, hashes));
    var requests = records.union(send(Kind.REQUESTS, matches));
    var fetched = stage("fetch predecessors", slices, RepeatSearch::fetch, requests);
    var judged =
        stage("judge", slices, Judge::run, records.union(send(Kind.PREDECESSORS, fetched)));
    var carried = stage("carry", slots, Carry::run, send(Kind.REWRITTEN, judged));
    return send(Kind.RESULTS, routed)
        .union(send(Kind.RESULTS, judged), send(Kind.RESULTS, carried))
        .map(parcel -> parcel, PARCELS)
        .name("results")
        .setParallelism(1);
  }

  private DataStream<Parcel> stage(String name, int tasks, Stage stage, DataStream<Parcel> mail) {
    return mail.transform(name, PARCELS, new StageOperator(plan, stage)).setParallelism(tasks);
  }

  private static DataStream<Parcel> send(Kind kind, DataStream<Parcel> from) {
    return from.filter(parcel -> parcel.kind() == kind)
        .name(kind.name())
        .setParallelism(from.getParallelism())
        .partitionCustom((Integer task, int tasks) -> task, new Addressee());
  }

  private static PaylakeException failure(Exception e) {
    if (ExceptionUtils.findThrowable(e, OutOfMemoryError.class).isPresent()) {
      return new PaylakeException(
          "Reconcile ran out of memory and changed nothing. Give it a larger heap, as in"
              + " PAYLAKE_JAVA_OPTS=-Xmx4g, or lower flink.parallelism.default.",
          e);
    }
    Throwable cause = e;
    while (!(cause instanceof PaylakeException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause instanceof PaylakeException known
        ? known
        : new PaylakeException(
            "Reconcile failed and changed nothing: "
                + cause
                + ". Run it again once that is mended.",
            e);
  }

  private static final class Addressee implements KeySelector<Parcel, Integer> {
    @Override
    public Integer getKey(Parcel parcel) {
      return parcel.task();
    }
  }
}
