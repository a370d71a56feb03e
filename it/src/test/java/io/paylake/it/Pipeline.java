package io.paylake.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.Database;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.RunOptions;
import io.paylake.runtime.RunSummary;
import io.paylake.runtime.StreamRun;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Two inputs of JSON, a configuration and a warehouse, in one folder, for a test to drive. */
public final class Pipeline {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path folder;
  private final TestKafka kafka;
  private final Map<Input, String> topics = new EnumMap<>(Input.class);
  private final Map<String, String> settings = new LinkedHashMap<>();
  private int files;

  private Pipeline(Path folder, TestKafka kafka) {
    this.folder = folder;
    this.kafka = kafka;
    set("warehouse.path", "warehouse");
    set("flink", "{parallelism.default: 2}");
  }

  /** Each call that sends records adds a file. */
  public static Pipeline onFiles(Path folder) {
    var pipeline = new Pipeline(folder, null);
    for (Input input : Input.values()) {
      pipeline.set(input.label() + ".files", input.label());
      pipeline.sendText(input, 0);
    }
    return pipeline;
  }

  public static Pipeline onKafka(Path folder, TestKafka kafka, int partitions) {
    var pipeline = new Pipeline(folder, kafka);
    for (Input input : Input.values()) {
      String topic = kafka.createTopic(input.label(), partitions);
      pipeline.topics.put(input, topic);
      pipeline.set(
          input.label() + ".kafka",
          "{bootstrap-servers: '%s', topic: %s}".formatted(kafka.bootstrapServers(), topic));
    }
    return pipeline;
  }

  /** Sets a key such as "window" or "orders.watermark", at most two deep, to a YAML value. */
  public Pipeline set(String key, String yaml) {
    settings.put(key, yaml);
    return this;
  }

  public Pipeline unset(String key) {
    settings.remove(key);
    return this;
  }

  public Pipeline setBoth(String key, String yaml) {
    return set("orders." + key, yaml).set("payments." + key, yaml);
  }

  public String topic(Input input) {
    return topics.get(input);
  }

  /** Writes the configuration as it now stands. */
  public Path configFile() {
    Map<String, String> sections = new LinkedHashMap<>();
    settings.forEach(
        (key, value) -> {
          String[] parts = key.split("\\.", 2);
          String text = parts.length == 1 ? " " + value : "\n  " + parts[1] + ": " + value;
          sections.merge(parts[0], text, String::concat);
        });
    List<String> lines = new ArrayList<>();
    sections.forEach((key, text) -> lines.add(key + ":" + text));
    // A run in another thread or process may be reading the file.
    Path draft = write(folder.resolve("paylake.yaml.new"), lines);
    try {
      return Files.move(draft, folder.resolve("paylake.yaml"), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Config config() {
    return Config.load(configFile());
  }

  public Pipeline send(Fact... facts) {
    return send(0, Arrays.asList(facts));
  }

  /** Sends each fact to its own input, in order. */
  public Pipeline send(int partition, List<? extends Fact> facts) {
    for (Input input : Input.values()) {
      String[] json =
          facts.stream().filter(f -> f.input() == input).map(Pipeline::json).toArray(String[]::new);
      if (json.length > 0) {
        sendText(input, partition, json);
      }
    }
    return this;
  }

  public Pipeline sendText(Input input, int partition, String... lines) {
    if (kafka != null) {
      kafka.send(topic(input), partition, lines);
    } else {
      write(folder.resolve(input.label()).resolve("%04d.jsonl".formatted(files++)), List.of(lines));
    }
    return this;
  }

  /** Returns a fact as a Kafka record with a timestamp of its own. */
  public ProducerRecord<byte[], byte[]> record(Fact fact, int partition, long timestamp) {
    byte[] value = json(fact).getBytes(UTF_8);
    return new ProducerRecord<>(topic(fact.input()), partition, timestamp, null, value);
  }

  /** Spells a fact with the default field names, and its first dimension as "region". */
  public static String json(Fact fact) {
    String own =
        fact instanceof Order order
            ? field("user_id", order.userId()) + "\"order_time\":"
            : field("payment_id", ((Payment) fact).paymentId()) + "\"pay_time\":";
    return "{"
        + field("order_id", fact.orderId())
        + (fact.amount() == Money.ABSENT
            ? ""
            : "\"amount\":" + Money.toDecimal(fact.amount()) + ",")
        + field("currency", fact.currency())
        + field("region", fact.dimensions().get(0))
        + own
        + fact.time()
        + "}";
  }

  private static String field(String name, String value) {
    return value == null ? "" : "\"%s\":\"%s\",".formatted(name, value);
  }

  /** Runs a command with this configuration. */
  public Cli.Result run(Object... command) {
    return Cli.run(withConfig(command));
  }

  public Cli.Result ok(Object... command) {
    return Cli.ok(withConfig(command));
  }

  private Object[] withConfig(Object... command) {
    return Stream.concat(Stream.of(command), Stream.of("-c", configFile())).toArray();
  }

  /** Returns a query's rows, each with its values joined by commas. */
  public List<String> lines(String sql, Object... parameters) {
    try (var database = Database.openFor(config(), sql)) {
      return database.lines(sql, parameters);
    }
  }

  /** Waits until a query gives these rows. */
  public void await(String sql, String... expected) {
    await(() -> assertThat(lines(sql)).as(sql).containsExactly(expected));
  }

  /** Waits until assertions pass. */
  public static void await(Runnable assertions) {
    await(PATIENCE, assertions);
  }

  public static void await(Duration patience, Runnable assertions) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() > deadline) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
      }
    }
  }

  /** Starts the stream. Closing the result without {@link #stop} is a crash. */
  public StreamRun start() throws Exception {
    settings.putIfAbsent("checkpoints.interval", "400ms");
    return StreamRun.start(
        config(), RunOptions.of(RunMode.LIVE), new PrintWriter(new StringWriter()));
  }

  /** Stops a stream with its final commit. */
  public static RunSummary stop(StreamRun run) throws Exception {
    return run.await(() -> true);
  }

  private static Path write(Path file, List<String> lines) {
    try {
      Files.createDirectories(file.getParent());
      return Files.write(file, lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
