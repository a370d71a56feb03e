package io.paylake.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A topic for the feed, and a consumer of it that keeps the last value of each key. */
public final class FeedReader implements AutoCloseable {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  private final String servers = TestKafka.shared().bootstrapServers();
  private final TopicPartition partition =
      new TopicPartition(TestKafka.shared().createTopic("live", 1), 0);
  private final KafkaConsumer<byte[], byte[]> consumer =
      new KafkaConsumer<>(
          Map.of(
              "bootstrap.servers",
              servers,
              "auto.offset.reset",
              "earliest",
              "fetch.max.wait.ms",
              10),
          new ByteArrayDeserializer(),
          new ByteArrayDeserializer());
  private final List<JsonNode> all = new ArrayList<>();
  private final Map<String, JsonNode> last = new LinkedHashMap<>();

  public FeedReader() {
    consumer.assign(List.of(partition));
  }

  /** Returns the value of {@code live.kafka}. */
  public String yaml() {
    return "{bootstrap-servers: '%s', topic: %s}".formatted(servers, partition.topic());
  }

  /**
   * Returns these fields, joined by commas and with times in epoch ms, of each key's last value.
   */
  public List<String> last(String type, String... fields) {
    catchUp();
    return lines(last.values(), type, fields);
  }

  public List<String> history(String type, String... fields) {
    catchUp();
    return lines(all, type, fields);
  }

  public Map<String, JsonNode> byKey() {
    catchUp();
    return last;
  }

  private static List<String> lines(Collection<JsonNode> values, String type, String... fields) {
    return values.stream()
        .filter(value -> value.get("type").asText().equals(type))
        .map(value -> Stream.of(fields).map(name -> text(value, name)).collect(joining(",")))
        .toList();
  }

  private static String text(JsonNode value, String field) {
    String text = value.at("/" + field).asText();
    return field.equals("minute") || field.equals("window_start")
        ? Long.toString(Instant.parse(text).toEpochMilli())
        : text;
  }

  private void catchUp() {
    long end = consumer.endOffsets(List.of(partition)).get(partition);
    while (consumer.position(partition) < end) {
      for (var record : consumer.poll(Duration.ofMillis(100))) {
        try {
          all.add(JSON.readTree(record.value()));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        last.put(new String(record.key(), UTF_8), all.get(all.size() - 1));
      }
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
