package io.paylake.common.config;

import io.paylake.common.Input;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** How an input's bytes become orders or payments. */
public record MappingConfig(List<Dimension> dimensions, ZoneId timeZone) implements Serializable {

  static final List<String> KEYS = List.of("dimensions", "time-zone");

  /** A column of the tables, and the source field that fills it. */
  public record Dimension(String column, String field) implements Serializable {}

  static MappingConfig read(Section section, Input input, ZoneId defaultZone) {
    return new MappingConfig(readDimensions(section), section.zone("time-zone", defaultZone));
  }

  private static List<Dimension> readDimensions(Section section) {
    if (section.isSection("dimensions")) {
      Section named = section.section("dimensions");
      return named.keys().stream().map(key -> new Dimension(key, named.text(key))).toList();
    }
    return section.texts("dimensions").stream().map(name -> new Dimension(name, name)).toList();
  }

  /** Returns the dimensions' column names, in the order of {@code Dimensions}' values. */
  public List<String> dimensionColumns() {
    return dimensions.stream().map(Dimension::column).toList();
  }

  /**
   * Returns the settings that decide what a decoded record holds, by key, so that a warehouse can
   * tell when they change. Dimensions are compared apart, since one may be added.
   */
  public Map<String, String> meaning() {
    return Map.of("time-zone", timeZone.getId());
  }
}
