package io.paylake.shop;

import io.paylake.common.Input;

/** Configuration files that read generated traffic into a warehouse beside them. */
public final class SampleConfig {
  private static final String TEXT =
      """
      orders:
        %s
        dimensions: [region]
      payments:
        %s
      window: 10m
      warehouse: {path: ./warehouse}
      """;

  private SampleConfig() {}

  /** Reads what {@link FileDestination#in} wrote to the configuration's own folder. */
  public static String forFiles(SampleFormat format) {
    return TEXT.formatted(
        "files: " + format.fileName(Input.ORDERS), "files: " + format.fileName(Input.PAYMENTS));
  }

  /** Reads what {@link KafkaDestination#at} wrote. */
  public static String forKafka(String bootstrapServers) {
    String source = "kafka: {bootstrap-servers: \"%s\", topic: %s}";
    return TEXT.formatted(
        source.formatted(bootstrapServers, Input.ORDERS.label()),
        source.formatted(bootstrapServers, Input.PAYMENTS.label()));
  }
}
