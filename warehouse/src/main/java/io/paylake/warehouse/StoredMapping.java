package io.paylake.warehouse;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.MappingConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.util.JsonUtil;

/** How a block's rows become records, in a form that a table property can keep. */
public record StoredMapping(String block, Map<String, String> settings) {
  /** With a block's id, the property of {@code seals} that holds the stream's mapping. */
  public static final String OF_STREAM = "paylake.stream.mapping.";

  private static final String UNSET = "not set";

  public static StoredMapping of(BlockConfig block) {
    MappingConfig mapping = block.mapping();
    Map<String, String> settings = new TreeMap<>(mapping.meaning());
    mapping.dimensions().forEach(each -> settings.put("dimensions." + each.column(), each.field()));
    return new StoredMapping(block.label(), settings);
  }

  public String toJson() {
    return JsonUtil.mapper().valueToTree(settings).toString();
  }

  /** Describes each setting that differs from a mapping that was stored as JSON. */
  public List<String> changesSince(String stored) {
    Map<String, String> before = new TreeMap<>();
    JsonUtil.parse(stored, json -> json)
        .properties()
        .forEach(entry -> before.put(entry.getKey(), entry.getValue().asText()));
    var keys = new TreeSet<>(before.keySet());
    keys.addAll(settings.keySet());
    return keys.stream()
        .filter(key -> !Objects.equals(before.get(key), settings.get(key)))
        .map(
            key ->
                "%s.%s is %s, but was %s"
                    .formatted(
                        block,
                        key,
                        settings.getOrDefault(key, UNSET),
                        before.getOrDefault(key, UNSET)))
        .toList();
  }
}
