package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.config.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Two inputs of JSON and a configuration, in one folder.
 *
 * @param <S> the type that chained calls return
 */
public class TestInputs<S extends TestInputs<S>> {

  private final Path folder;
  private final TestKafka kafka;
  private final Map<Input, String> topics = new EnumMap<>(Input.class);
  protected final Map<String, String> settings =
      new LinkedHashMap<>(
          Map.of("warehouse.path", "warehouse", "flink", "{parallelism.default: 2}"));
  private int files;

  protected TestInputs(Path folder) {
    this.folder = folder;
    this.kafka = null;
    for (Input input : Input.values()) {
      set(input.label() + ".files", input.label());
      sendText(input, 0);
    }
  }

  protected TestInputs(Path folder, TestKafka kafka, int partitions) {
    this.folder = folder;
    this.kafka = kafka;
    for (Input input : Input.values()) {
      topics.put(input, kafka.createTopic(input.label(), partitions));
      set(
          input.label() + ".kafka",
          "{bootstrap-servers: '%s', topic: %s}".formatted(kafka.bootstrapServers(), topic(input)));
    }
  }

  /** Each call that sends records adds a file. */
  public static TestInputs<?> onFiles(Path folder) {
    return new TestInputs<>(folder);
  }

  public static TestInputs<?> onKafka(Path folder, TestKafka kafka, int partitions) {
    return new TestInputs<>(folder, kafka, partitions);
  }

  /** Sets a key such as "window" or "orders.watermark", at most two deep, to a YAML value. */
  public S set(String key, String yaml) {
    settings.put(key, yaml);
    return self();
  }

  public S unset(String key) {
    settings.remove(key);
    return self();
  }

  public S setBoth(String key, String yaml) {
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

  public S send(Fact... facts) {
    return send(0, Arrays.asList(facts));
  }

  /** Sends each fact to its own input, in order. */
  public S send(int partition, List<? extends Fact> facts) {
    for (Input input : Input.values()) {
      String[] json =
          facts.stream()
              .filter(f -> f.input() == input)
              .map(TestInputs::json)
              .toArray(String[]::new);
      if (json.length > 0) {
        sendText(input, partition, json);
      }
    }
    return self();
  }

  public S sendText(Input input, int partition, String... lines) {
    if (kafka != null) {
      kafka.send(topic(input), partition, lines);
    } else {
      write(folder.resolve(input.label()).resolve("%04d.jsonl".formatted(files++)), List.of(lines));
    }
    return self();
  }

  /** Returns a fact as a Kafka record with a timestamp of its own. */
  public ProducerRecord<byte[], byte[]> record(Fact fact, int partition, long timestamp) {
    byte[] value = json(fact).getBytes(UTF_8);
    return new ProducerRecord<>(topic(fact.input()), partition, timestamp, null, value);
  }

  /**
   * Spells a fact with the default field names, its first dimension as "region", and a failure as
   * the "status" FAILED.
   */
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
        + (fact.failed()
            ? field("status", "FAILED") + field("failure", ((Payment) fact).failureCode())
            : "")
        + own
        + fact.time()
        + "}";
  }

  private static String field(String name, String value) {
    return value == null ? "" : "\"%s\":\"%s\",".formatted(name, value);
  }

  private static Path write(Path file, List<String> lines) {
    try {
      Files.createDirectories(file.getParent());
      return Files.write(file, lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("unchecked")
  private S self() {
    return (S) this;
  }
}
