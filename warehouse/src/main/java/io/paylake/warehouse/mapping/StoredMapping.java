package io.paylake.warehouse.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig;
import io.paylake.common.config.MappingConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a block's rows become records, in a form that a table property can keep. */
record StoredMapping(Map<String, String> settings) {
  private static final String DIMENSION = "dimensions.";
  private static final String UNSET = "not set";
  private static final Pattern OF_TIMES =
      Pattern.compile("fields\\.(time|created|changed)|time-.*|date-order|epoch-is-local");

  static StoredMapping of(BlockConfig block) {
    MappingConfig mapping = block.mapping();
    Map<String, String> settings = new TreeMap<>(mapping.meaning());
    mapping.dimensions().forEach(each -> settings.put(DIMENSION + each.column(), each.field()));
    return new StoredMapping(settings);
  }

  static StoredMapping fromJson(JsonNode json) {
    Map<String, String> settings = new TreeMap<>();
    json.properties().forEach(entry -> settings.put(entry.getKey(), entry.getValue().asText()));
    return new StoredMapping(settings);
  }

  /**
   * Describes each setting in which a block differs. A dimension that no block has any more is a
   * rule, and not the mapping.
   */
  List<String> changesIn(BlockConfig block, Config config) {
    Map<String, String> now = of(block).settings;
    List<String> columns = config.dimensionColumns(block.input());
    return changedKeys(block)
        .filter(key -> !isOtherDimension(key, columns))
        .map(
            key ->
                "%s.%s is %s, but was %s"
                    .formatted(
                        block.label(),
                        key,
                        now.getOrDefault(key, UNSET),
                        settings.getOrDefault(key, UNSET)))
        .toList();
  }

  /** Returns what is left of it once the tables have only these dimensions. */
  StoredMapping keeping(List<String> dimensions) {
    Map<String, String> kept = new TreeMap<>(settings);
    kept.keySet().removeIf(key -> isOtherDimension(key, dimensions));
    return new StoredMapping(kept);
  }

  private static boolean isOtherDimension(String key, List<String> dimensions) {
    return key.startsWith(DIMENSION) && !dimensions.contains(key.substring(DIMENSION.length()));
  }

  /** Returns whether a block may give the same rows other times. */
  boolean movesTimesIn(BlockConfig block) {
    return changedKeys(block).anyMatch(OF_TIMES.asMatchPredicate());
  }

  boolean changesIdsIn(BlockConfig block) {
    return changedKeys(block).anyMatch("fields.id"::equals);
  }

  String userField() {
    return settings.getOrDefault(
        "fields.user", FieldsConfig.Role.USER_ID.defaultField(Input.ORDERS));
  }

  /** Returns the columns of the dimensions that take one of some fields. */
  Stream<String> dimensionsOf(Set<String> fields) {
    return settings.entrySet().stream()
        .filter(
            each ->
                each.getKey().startsWith(DIMENSION)
                    && !each.getValue().isEmpty()
                    && fields.contains(each.getValue()))
        .map(each -> each.getKey().substring(DIMENSION.length()));
  }

  private Stream<String> changedKeys(BlockConfig block) {
    Map<String, String> now = of(block).settings;
    return Stream.concat(settings.keySet().stream(), now.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(settings.get(key), now.get(key)));
  }
}
