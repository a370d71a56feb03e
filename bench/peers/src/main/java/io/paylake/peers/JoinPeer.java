package io.paylake.peers;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Reads both topics to their ends, joins them and writes two Iceberg tables. The join, the topics
 * and Flink's settings are given as {@code key=value} arguments.
 */
public final class JoinPeer {
  private static final Duration MOST_DRIFT = Duration.ofMinutes(2);
  private static final Duration ALIGNMENT_INTERVAL = Duration.ofMillis(50);

  /** The benchmark reads checkpoint sizes and times from this logger. */
  private static final Logger CHECKPOINTS =
      Logger.getLogger("org.apache.flink.runtime.checkpoint.CheckpointCoordinator");

  private static final LongAdder READ = new LongAdder();

  private final Configuration settings;
  private final StreamExecutionEnvironment flink;

  private JoinPeer(Configuration settings) {
    this.settings = settings;
    this.flink = StreamExecutionEnvironment.getExecutionEnvironment(settings);
  }

  public static void main(String[] args) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    CHECKPOINTS.setLevel(Level.INFO);
    var settings =
        Configuration.fromMap(
            Map.of(
                "pipeline.object-reuse", "true",
                "pipeline.generic-types", "false",
                "pipeline.auto-watermark-interval", ALIGNMENT_INTERVAL.toMillis() + "ms",
                "execution.checkpointing.incremental", "true",
                "restart-strategy.type", "none",
                // The embedded runtime's defaults would starve RocksDB and the shuffle.
                "taskmanager.memory.managed.size", "2g",
                "taskmanager.memory.network.min", "128m",
                "taskmanager.memory.network.max", "128m"));
    settings.setString("state.backend.rocksdb.compression.per.level", "LZ4_COMPRESSION");
    settings.setString("state.backend.rocksdb.use-bloom-filter", "true");
    settings.setString("state.backend.rocksdb.timer-service.factory", "HEAP");
    for (String arg : args) {
      int equals = arg.indexOf('=');
      settings.setString(arg.substring(0, equals), arg.substring(equals + 1));
    }
    new JoinPeer(settings).run();
    System.exit(0);
  }

  private void run() throws Exception {
    DataStream<PeerOrder> orders =
        read(
            "orders",
            PeerOrder.class,
            WatermarkStrategy.<PeerOrder>forBoundedOutOfOrderness(Duration.ofSeconds(5))
                .withTimestampAssigner((order, kafkaTime) -> order.orderTime));
    DataStream<PeerPayment> payments =
        read(
            "payments",
            PeerPayment.class,
            WatermarkStrategy.<PeerPayment>forMonotonousTimestamps()
                .withTimestampAssigner((payment, kafkaTime) -> payment.payTime));
    var tables = new IcebergTables(new PeerCatalog(Path.of(setting("warehouse"))));
    String join = setting("join");
    tables.writeOrders(
        switch (join) {
          case "interval" -> Joins.interval(orders, payments);
          case "timer" -> Joins.timer(orders, payments);
          case "sql" -> Joins.sql(orders, payments);
          case "none" -> orders.keyBy(order -> order.orderId);
          default -> throw new IllegalArgumentException("There is no join named " + join);
        });
    tables.writePayments(join.equals("none") ? payments.keyBy(paid -> paid.orderId) : payments);
    if (stopsWithSavepoint()) {
      JobClient job = flink.executeAsync(join);
      while (READ.sum() < Long.parseLong(setting("savepoint-after"))) {
        if (job.getJobStatus().get().isTerminalState()) {
          job.getJobExecutionResult().get();
        }
        Thread.sleep(100);
      }
      String folder = settings.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
      job.stopWithSavepoint(false, folder, SavepointFormatType.NATIVE).get();
    } else {
      flink.execute(join);
    }
  }

  /** Whether the job stops after a number of records, with its last window still open. */
  private boolean stopsWithSavepoint() {
    return !setting("savepoint-after").isEmpty();
  }

  private <T> DataStream<T> read(String input, Class<T> type, WatermarkStrategy<T> watermarks) {
    KafkaSourceBuilder<T> builder =
        KafkaSource.<T>builder()
            .setBootstrapServers(setting("servers"))
            .setTopics(List.of(setting(input)))
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setProperty("max.poll.records", "10000")
            .setProperty("receive.buffer.bytes", "-1")
            .setValueOnlyDeserializer(new JsonDecoder<>(type));
    if (stopsWithSavepoint()) {
      return flink.fromSource(builder.build(), watermarks, input).filter(JoinPeer::count);
    }
    KafkaSource<T> source = builder.setBounded(OffsetsInitializer.latest()).build();
    if (!Boolean.parseBoolean(setting("aligned"))) {
      return flink.fromSource(source, watermarks, input);
    }
    return flink.fromSource(
        new WholeReaderAlignment<>(source),
        watermarks.withWatermarkAlignment("inputs", MOST_DRIFT, ALIGNMENT_INTERVAL),
        input,
        TypeInformation.of(type));
  }

  private static boolean count(Object record) {
    READ.increment();
    return true;
  }

  private String setting(String name) {
    return settings.getString("peer." + name, "");
  }
}
