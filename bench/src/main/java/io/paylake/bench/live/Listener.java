package io.paylake.bench.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Consumes the feed, and notes when each alert and each user's count first came. */
final class Listener {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** By order id. The maps may be read after {@link #stop}. */
  final Map<String, Alert> alerts = new HashMap<>();

  /** By minute and user. */
  final Map<Long, Map<String, Long>> listedAt = new HashMap<>();

  private final CompletableFuture<Void> listening;
  private volatile long newestDeadline;
  private volatile boolean stopped;

  record Alert(long deadline, long receivedAt) {}

  Listener(String servers, String topic) {
    listening =
        CompletableFuture.runAsync(() -> listen(servers, topic), task -> new Thread(task).start());
  }

  long newestDeadline() {
    return newestDeadline;
  }

  void stop() {
    stopped = true;
    listening.join();
  }

  private void listen(String servers, String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", servers,
            "auto.offset.reset", "earliest",
            "allow.auto.create.topics", "false");
    var text = new StringDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, text, text)) {
      while (!stopped && consumer.assignment().isEmpty()) {
        if (consumer.listTopics().containsKey(topic)) {
          consumer.assign(
              consumer.partitionsFor(topic).stream()
                  .map(info -> new TopicPartition(topic, info.partition()))
                  .toList());
        }
        Thread.sleep(200);
      }
      while (!stopped) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          note(JSON.readTree(record.value()), System.currentTimeMillis());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void note(JsonNode message, long now) {
    String type = message.get("type").asText();
    if (type.equals("unpaid_alerts")) {
      var alert = new Alert(time(message, "deadline"), now);
      alerts.putIfAbsent(message.get("order_id").asText(), alert);
      newestDeadline = alert.deadline();
    } else if (type.equals("unpaid_by_user")) {
      listedAt
          .computeIfAbsent(time(message, "minute"), minute -> new HashMap<>())
          .putIfAbsent(message.get("user_id").asText(), now);
    }
  }

  private static long time(JsonNode message, String field) {
    return Instant.parse(message.get(field).asText()).toEpochMilli();
  }
}
