package io.paylake.bench.join;

import static io.paylake.common.Outcome.NOT_ATTEMPTED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.paylake.bench.Cost;
import io.paylake.bench.Jvms;
import io.paylake.bench.Scratch;
import io.paylake.bench.Sql;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.Truth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Runs jobs on one workload, each in a fresh JVM and warehouse, and checks their answers. */
record Trial(Workload workload, Truth truth, Jvms jvms, boolean alignPeers) {
  static final int PARALLELISM = 2;
  static final String CHECKPOINT_INTERVAL = "10s";

  private static final String CONFIG_FILE = "paylake.yaml";
  private static final String OUTPUT = "output.txt";
  private static final String LOG = "warehouse/logs/run.0.log";

  private static final Pattern CHECKPOINT =
      Pattern.compile("Completed checkpoint .*\\((\\d+) bytes, checkpointDuration=(\\d+) ms");

  private static final String CONFIG =
      """
      orders:
        %s
      payments:
        %s
      warehouse: {path: warehouse}
      checkpoints: {interval: %s}
      flink: {parallelism.default: %d}
      """;

  private static final String LIVE = "live: {kafka: {bootstrap-servers: '%s', topic: live-%d}}\n";
  private static final String ANSWER =
      """
      SELECT count(*), count(DISTINCT order_id), count(*) FILTER (paid_in_time),
             (sum(amount) * 100)::BIGINT, (sum(paid_amount) * 100)::BIGINT,
             (SELECT count(*) FROM payments), (SELECT count(DISTINCT payment_id) FROM payments),
             count(payment_id) FILTER (pay_time <= order_time + INTERVAL 10 MINUTE)
      FROM orders
      """;

  private static final String WRONG_METRICS =
      """
      SELECT date_trunc('minute', order_time), region, count(*), count(*) FILTER (paid_in_time),
             sum(amount), count(DISTINCT user_id) FILTER (paid_in_time)
      FROM orders GROUP BY ALL
      EXCEPT ALL SELECT minute, region, orders, paid_orders, amount, paying_users FROM order_metrics
      LIMIT 3
      """;

  private static final String ATTEMPTS =
      """
      SELECT count(*) FILTER (outcome = 'payment-failed'), count(*) FILTER (outcome = 'not-attempted'),
             (SELECT count(failure) FROM failed_payments), (SELECT sum(failed) FROM attempt_metrics),
             (SELECT sum(succeeded) FROM attempt_metrics)
      FROM orders
      """;

  private static final String OPEN_ORDERS =
      "SELECT arg_max(open, sequence) FROM progress WHERE stream = 'orders'";

  /** One run's cost, with the size of its largest checkpoint and the time of its slowest. */
  record Outcome(Cost cost, double checkpointMegabytes, double checkpointSeconds) {}

  Outcome run(Job job, Scratch folder) throws IOException, InterruptedException {
    return job == Job.PAYLAKE ? runPaylake(folder) : runPeer(job, folder);
  }

  /** Runs paylake's stream in a folder, where it resumes if it has run there before. */
  private Cost stream(Scratch folder, String... options) throws IOException, InterruptedException {
    Path config = folder.resolve(CONFIG_FILE);
    Files.writeString(
        config,
        CONFIG.formatted(
            block(Input.ORDERS, workload.ordersTopic()),
            block(Input.PAYMENTS, workload.paymentsTopic()),
            CHECKPOINT_INTERVAL,
            PARALLELISM));
    if (workload.variant() == Workload.Variant.LIVE) {
      String live = LIVE.formatted(workload.servers(), System.currentTimeMillis());
      Files.writeString(config, live, StandardOpenOption.APPEND);
    }
    List<String> run = new ArrayList<>(jvms.paylake("run", "-c", config.toString()));
    run.addAll(List.of(options));
    return Cost.of(run, folder.resolve(OUTPUT));
  }

  private String block(Input input, String topic) {
    String source = SampleConfig.kafkaSource(workload.servers(), topic);
    return SampleConfig.block(input, source, workload.traffic());
  }

  /** Has paylake read everything and stop, which must leave every order open. */
  Cost readAndStop(Scratch folder) throws IOException, InterruptedException {
    Cost cost = stream(folder, "--once");
    Sql.require(folder.resolve(CONFIG_FILE), OPEN_ORDERS, List.of("" + truth.orders()));
    return cost;
  }

  /** Returns the size of a job's savepoint when it has read everything and is not drained. */
  double savepointBytes(Job job, Scratch folder) throws IOException, InterruptedException {
    if (job == Job.PAYLAKE) {
      readAndStop(folder);
    } else {
      // Flink's defaults: Snappy is smaller than LZ4, and a savepoint leaves heap timers out.
      launchPeer(
          job,
          folder,
          "state.backend.rocksdb.compression.per.level=SNAPPY_COMPRESSION",
          "state.backend.rocksdb.timer-service.factory=ROCKSDB",
          "peer.savepoint-after=" + workload.events());
    }
    List<MatchResult> checkpoints = checkpoints(folder.resolve(job == Job.PAYLAKE ? LOG : OUTPUT));
    return Double.parseDouble(checkpoints.get(checkpoints.size() - 1).group(1));
  }

  private Outcome runPaylake(Scratch folder) throws IOException, InterruptedException {
    Path config = folder.resolve(CONFIG_FILE);
    Cost cost = stream(folder, "--drain", "--no-reconcile");
    if (!workload.variant().isClean()) {
      // Late records and repeats are exact only after reconcile, which is not timed.
      Cost.of(jvms.paylake("reconcile", "-c", config.toString()), folder.resolve("reconcile.txt"));
    }
    check(Job.PAYLAKE, Sql.onPaylake(config, ANSWER), folder);
    Sql.require(config, WRONG_METRICS, List.of());
    String attempts =
        "%d,%d,%d,%3$d,%d"
            .formatted(
                truth.paymentFailed(),
                truth.ordersThatAre(NOT_ATTEMPTED),
                truth.failedAttempts(),
                truth.payments());
    Sql.require(config, ATTEMPTS, List.of(attempts));
    return outcome(cost, folder.resolve(LOG));
  }

  private Outcome runPeer(Job job, Scratch folder) throws IOException, InterruptedException {
    Cost cost = launchPeer(job, folder);
    check(job, Sql.onPeer(folder.resolve("warehouse"), ANSWER), folder);
    return outcome(cost, folder.resolve(OUTPUT));
  }

  private Cost launchPeer(Job job, Scratch folder, String... more)
      throws IOException, InterruptedException {
    Path warehouse = Files.createDirectory(folder.resolve("warehouse"));
    List<String> settings = new ArrayList<>(List.of(more));
    settings.addAll(
        List.of(
            "peer.join=" + job.join,
            "peer.aligned=" + (alignPeers && job != Job.FLOOR),
            "peer.servers=" + workload.servers(),
            "peer.orders=" + workload.ordersTopic(),
            "peer.payments=" + workload.paymentsTopic(),
            "peer.warehouse=" + warehouse,
            "state.backend.type=" + job.backend,
            "parallelism.default=" + PARALLELISM,
            "execution.checkpointing.interval=" + CHECKPOINT_INTERVAL,
            "execution.checkpointing.dir=" + folder.resolve("checkpoints").toUri()));
    return Cost.of(jvms.peer("JoinPeer", settings), folder.resolve(OUTPUT));
  }

  private void check(Job job, List<String> answer, Scratch folder) {
    boolean paidOnly = job.join.equals("interval");
    long orders = paidOnly ? truth.paidInTime() : truth.orders();
    String expected =
        "%d,%d,%d,%d,%d,%d,%d,%3$d"
            .formatted(
                orders,
                orders,
                job == Job.FLOOR ? 0 : truth.paidInTime(),
                paidOnly ? truth.paidCents() : truth.cents(),
                job == Job.FLOOR ? 0 : truth.paidCents(),
                truth.payments(),
                truth.payments());
    if (!answer.equals(List.of(expected))) {
      throw new PaylakeException(
          "%s is wrong: %s instead of [%s] for%n%sIts tables are in %s"
              .formatted(job, answer, expected, ANSWER, folder.path()));
    }
  }

  private static Outcome outcome(Cost cost, Path log) throws IOException {
    List<MatchResult> checkpoints = checkpoints(log);
    return new Outcome(cost, greatest(checkpoints, 1) / 1e6, greatest(checkpoints, 2) / 1e3);
  }

  private static List<MatchResult> checkpoints(Path log) throws IOException {
    return CHECKPOINT.matcher(Files.readString(log, ISO_8859_1)).results().toList();
  }

  private static double greatest(List<MatchResult> matches, int group) {
    return matches.stream()
        .mapToDouble(match -> Double.parseDouble(match.group(group)))
        .max()
        .orElse(Double.NaN);
  }
}
