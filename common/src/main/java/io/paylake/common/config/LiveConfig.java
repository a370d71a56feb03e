package io.paylake.common.config;

import io.paylake.common.Times;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The live feed, which has at least one destination.
 *
 * @param unpaidThreshold the unpaid orders in one minute from which a user is listed
 * @param staleAfterMillis how far the stream may lag and still send alerts
 * @param intervalMillis the least time between two revisions of a provisional figure
 */
public record LiveConfig(
    @Nullable Kafka kafka,
    @Nullable Jdbc jdbc,
    int unpaidThreshold,
    long staleAfterMillis,
    long intervalMillis)
    implements Serializable {

  static final List<String> KEYS =
      List.of("kafka", "jdbc", "unpaid-threshold", "stale-after", "interval");

  /** The topic that takes all kinds of message. */
  public record Kafka(String bootstrapServers, String topic, Passthrough properties)
      implements Serializable {
    static final List<String> KEYS = List.of("bootstrap-servers", "topic", "properties");

    static Kafka read(Section kafka, List<BlockConfig> inputs) {
      kafka.allowOnly(KEYS);
      String servers = String.join(",", kafka.texts("bootstrap-servers"));
      if (servers.isEmpty()) {
        throw kafka.error("bootstrap-servers", "is required, as in \"localhost:9092\".");
      }
      String topic = kafka.text("topic", "paylake-live");
      for (BlockConfig input : inputs) {
        if (input.source() instanceof SourceConfig.Kafka source
            && source.bootstrapServers().equals(servers)
            && source.subscribes(topic)) {
          throw kafka.error("topic", "is \"" + topic + "\", which an input reads. Name another.");
        }
      }
      return new Kafka(servers, topic, kafka.passthrough("properties"));
    }
  }

  /**
   * A database with a table for each kind of message.
   *
   * @param properties the driver's settings, with the user and the password
   */
  public record Jdbc(String url, Passthrough properties, String tablePrefix)
      implements Serializable {
    static final List<String> KEYS =
        List.of("url", "user", "password", "table-prefix", "properties");

    static Jdbc read(Section jdbc) {
      jdbc.allowOnly(KEYS);
      String url = jdbc.text("url");
      if (!url.matches("jdbc:(postgresql|mariadb|mysql):.+")) {
        throw jdbc.error("url", "must start with jdbc:postgresql:, jdbc:mariadb: or jdbc:mysql:.");
      }
      // Drivers log a URL that they cannot read.
      if (url.matches("(?i)[^?]*//[^/?]*@.*|.*password\\w*=.*")) {
        throw jdbc.error("url", "cannot hold a password. Set live.jdbc.password or properties.");
      }
      String prefix = jdbc.text("table-prefix", "live_");
      if (!prefix.matches("[a-z_][a-z0-9_]{0,29}")) {
        throw jdbc.mustBe(
            "table-prefix", "up to 30 lower-case letters, digits and _, with no digit first");
      }
      Map<String, String> properties = new HashMap<>(jdbc.passthrough("properties").values());
      for (String key : List.of("user", "password")) {
        String value = jdbc.optionalText(key);
        if (value != null) {
          properties.put(key, value);
        }
      }
      return new Jdbc(url, new Passthrough(properties), prefix);
    }

    /** Returns the URL without its parameters, which may hold secrets. */
    @Override
    public String toString() {
      return url.split("[?;(]", 2)[0];
    }
  }

  static @Nullable LiveConfig read(Section root, List<BlockConfig> inputs) {
    if (!root.has("live")) {
      return null;
    }
    Section live = root.section("live").allowOnly(KEYS);
    if (!live.has("kafka") && !live.has("jdbc")) {
      throw live.error("kafka", "or live.jdbc is required. Remove live to turn the feed off.");
    }
    long staleAfter = live.positiveMillis("stale-after", 5 * Times.MINUTE);
    if (staleAfter > Times.DAY) {
      throw live.mustBe("stale-after", "at most " + Durations.format(Times.DAY));
    }
    return new LiveConfig(
        live.has("kafka") ? Kafka.read(live.section("kafka"), inputs) : null,
        live.has("jdbc") ? Jdbc.read(live.section("jdbc")) : null,
        (int) live.number("unpaid-threshold", 3, 1, Integer.MAX_VALUE),
        staleAfter,
        live.positiveMillis("interval", 1_000));
  }
}
