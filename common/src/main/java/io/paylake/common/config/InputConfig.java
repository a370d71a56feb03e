package io.paylake.common.config;

import io.paylake.common.Input;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The {@code orders} or {@code payments} section: where, in what form, and how event time moves.
 */
public record InputConfig(
    Input input, SourceConfig source, MappingConfig mapping, WatermarkConfig watermark)
    implements Serializable {

  static final List<String> KEYS =
      Stream.concat(Stream.of("kafka", "files", "watermark"), MappingConfig.KEYS.stream()).toList();

  static InputConfig read(Section root, Input input, ZoneId defaultZone) {
    Section section = root.section(input.label()).allowOnly(KEYS);
    if (section.has("kafka") == section.has("files")) {
      throw root.error(input.label(), "needs exactly one source: kafka or files.");
    }
    return new InputConfig(
        input,
        section.has("kafka")
            ? SourceConfig.Kafka.read(section.section("kafka"))
            : SourceConfig.Files.read(section),
        MappingConfig.read(section, input, defaultZone),
        WatermarkConfig.read(section.section("watermark"), input));
  }
}
