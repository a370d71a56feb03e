package io.paylake.common.config;

import io.paylake.common.Times;
import java.io.Serializable;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Where an input's records come from. */
public sealed interface SourceConfig extends Serializable {

  /**
   * Files on disk.
   *
   * @param patterns absolute paths of files or folders, or globs
   */
  record Files(List<String> patterns) implements SourceConfig {
    static Files read(Section input) {
      List<String> patterns = input.texts("files");
      if (patterns.isEmpty() || patterns.contains("")) {
        throw input.error("files", "must name a file, a folder or a glob.");
      }
      return new Files(patterns.stream().map(input::resolve).toList());
    }
  }

  /**
   * Kafka topics, by name or by pattern.
   *
   * @param groupId the consumer group that shows the job's offsets, or null for the default
   * @param startMillis where a first run starts: a time, {@link #EARLIEST} or {@link #LATEST}
   */
  record Kafka(
      String bootstrapServers,
      List<String> topics,
      @Nullable String topicPattern,
      @Nullable String groupId,
      long startMillis,
      Passthrough properties)
      implements SourceConfig {

    public static final long EARLIEST = Times.NONE;
    public static final long LATEST = Long.MAX_VALUE;

    static final List<String> KEYS =
        List.of("bootstrap-servers", "topic", "topic-pattern", "group-id", "start", "properties");

    public boolean subscribes(String topic) {
      return topicPattern == null ? topics.contains(topic) : topic.matches(topicPattern);
    }

    static Kafka read(Section kafka) {
      kafka.allowOnly(KEYS);
      List<String> topics = kafka.texts("topic");
      if (topics.isEmpty() != kafka.has("topic-pattern") || topics.contains("")) {
        throw kafka.error("topic", "or topic-pattern is required, and only one of them.");
      }
      String pattern = kafka.optionalText("topic-pattern");
      if (pattern != null) {
        try {
          pattern = Pattern.compile(pattern).pattern();
        } catch (PatternSyntaxException e) {
          throw kafka.mustBe("topic-pattern", "a regular expression: " + e.getDescription());
        }
      }
      String servers = String.join(",", kafka.texts("bootstrap-servers"));
      if (servers.isEmpty()) {
        throw kafka.error("bootstrap-servers", "is required, as in \"localhost:9092\".");
      }
      return new Kafka(
          servers,
          topics,
          pattern,
          kafka.optionalText("group-id"),
          readStart(kafka),
          kafka.passthrough("properties"));
    }

    private static long readStart(Section kafka) {
      String start = kafka.text("start", "earliest");
      try {
        return switch (start) {
          case "earliest" -> EARLIEST;
          case "latest" -> LATEST;
          default -> OffsetDateTime.parse(start).toInstant().toEpochMilli();
        };
      } catch (DateTimeParseException e) {
        throw kafka.mustBe("start", "earliest, latest or a time such as 2026-03-01T00:00:00Z");
      }
    }
  }
}
