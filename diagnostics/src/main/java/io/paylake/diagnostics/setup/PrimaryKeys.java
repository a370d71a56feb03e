package io.paylake.diagnostics.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.formats.KafkaMessage;
import io.paylake.formats.message.ConfluentFrame;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the columns of each table's primary key, as a change log's JSON messages name them. */
final class PrimaryKeys {

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MAXWELL_PREFIX = "pk.";

  private PrimaryKeys() {}

  /** Returns the columns by table, for the tables whose messages tell. */
  static Map<String, List<String>> in(List<KafkaMessage> messages) {
    Map<String, List<String>> keys = new HashMap<>();
    for (KafkaMessage message : messages) {
      JsonNode value = payload(message.value());
      String table = value.path("source").path("table").asText(value.path("table").asText());
      keys.computeIfAbsent(table, unused -> columns(payload(message.key()), value));
    }
    return keys;
  }

  /** Canal lists them in the value. Debezium's key is made of them, and Maxwell's holds them. */
  private static List<String> columns(JsonNode key, JsonNode value) {
    if (value.has("pkNames")) {
      return value.get("pkNames").valueStream().map(JsonNode::asText).toList();
    }
    return key.propertyStream()
        .map(Map.Entry::getKey)
        .filter(name -> value.has("source") || name.startsWith(MAXWELL_PREFIX))
        .map(name -> value.has("source") ? name : name.substring(MAXWELL_PREFIX.length()))
        .toList();
  }

  private static JsonNode payload(byte @Nullable [] bytes) {
    try {
      JsonNode root =
          bytes == null ? JSON.missingNode() : JSON.readTree(ConfluentFrame.strip(bytes));
      return root.has("schema") && root.has("payload") ? root.get("payload") : root;
    } catch (IOException notJson) {
      return JSON.missingNode();
    }
  }
}
