package io.paylake.shop;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Configuration files that read generated traffic into a warehouse beside them. */
public final class SampleConfig {
  private static final String TEXT =
      """
      orders:
        %s
      payments:
        %s
      window: 10m
      warehouse: {path: ./warehouse}
      """;

  private SampleConfig() {}

  /** Reads what {@link FileDestination#in} wrote to the configuration's own folder. */
  public static String forFiles(SampleFormat format, Traffic traffic) {
    return text(traffic, input -> "files: " + format.fileName(input));
  }

  /** Reads what {@link KafkaDestination#at} wrote. */
  public static String forKafka(String bootstrapServers, Traffic traffic) {
    return text(traffic, input -> kafkaSource(bootstrapServers, input.label()));
  }

  public static String kafkaSource(String bootstrapServers, String topic) {
    return "kafka: {bootstrap-servers: \"%s\", topic: %s}".formatted(bootstrapServers, topic);
  }

  private static String text(Traffic traffic, Function<Input, String> source) {
    return TEXT.formatted(
        block(Input.ORDERS, source.apply(Input.ORDERS), traffic),
        block(Input.PAYMENTS, source.apply(Input.PAYMENTS), traffic));
  }

  /** Returns a source's line and those that map its records. All but the first are indented. */
  public static String block(Input input, String source, Traffic traffic) {
    List<String> lines = new ArrayList<>(List.of(source));
    if (input == Input.ORDERS || traffic.hasProviders()) {
      lines.add(input == Input.ORDERS ? "dimensions: [region]" : "dimensions: [provider]");
    }
    if (traffic.hasStatus(input)) {
      lines.addAll(statusSettings(input));
    }
    return String.join("\n  ", lines);
  }

  /** Returns the settings that read an input's cancellations or failed attempts. */
  public static List<String> statusSettings(Input input) {
    return switch (input) {
      case ORDERS ->
          List.of(
              "cancelled-when: {status: [" + SampleFormat.CANCELLED + "]}",
              "fields: {changed: updated_at}");
      case PAYMENTS ->
          List.of(
              "failed-when: {status: [" + SampleFormat.FAILED + "]}", "fields: {failure: failure}");
    };
  }

  /** Returns the {@linkplain MappingConfig#meaning meaning} of {@link #statusSettings}. */
  public static Map<String, String> statusMeaning(Input input) {
    String yaml = forFiles(SampleFormat.JSON, Traffic.shop().withSetbacks().build());
    Config config = Config.parse(yaml, Path.of("paylake.yaml"), Map.of());
    Map<String, String> meaning = new TreeMap<>(config.firstBlock(input).mapping().meaning());
    meaning.remove("time-zone");
    return meaning;
  }

  /** Returns whether a mapping tells an input's cancellations or failed attempts from the rest. */
  public static boolean readsStatus(MappingConfig mapping) {
    Map<String, String> needed = statusMeaning(mapping.fields().input());
    needed.remove("fields.failure");
    return mapping.meaning().entrySet().containsAll(needed.entrySet());
  }
}
