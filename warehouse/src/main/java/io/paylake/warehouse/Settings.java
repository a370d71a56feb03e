package io.paylake.warehouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.WarehouseConfig.Partitioning;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;

/** The settings that give the stored data its meaning. They are kept as properties of seals. */
public record Settings(
    Rules rules,
    ZoneId timeZone,
    Partitioning partition,
    List<String> orderDimensions,
    List<String> paymentDimensions)
    implements Serializable {
  private static final String PREFIX = "paylake.setting.";
  private static final String ORDER_DIMENSIONS = "orders.dimensions";
  private static final String PAYMENT_DIMENSIONS = "payments.dimensions";

  public static Settings of(Config config) {
    return new Settings(
        config.rules(),
        config.timeZone(),
        config.warehouse().partition(),
        config.dimensionColumns(Input.ORDERS),
        config.dimensionColumns(Input.PAYMENTS));
  }

  static Settings fromProperties(Map<String, String> properties) {
    UnaryOperator<String> text = key -> Objects.requireNonNull(properties.get(PREFIX + key), key);
    return new Settings(
        new Rules(
            Durations.parseMillis(text.apply("window")).orElseThrow(),
            Durations.parseMillis(text.apply("clock-skew")).orElseThrow(),
            Durations.parseMillis(text.apply("allowed-lateness")).orElseThrow(),
            Durations.parseMillis(text.apply("dedupe-horizon")).orElseThrow(),
            Rules.PaidWhen.valueOf(constant(text.apply("paid-when")))),
        ZoneId.of(text.apply("time-zone")),
        Partitioning.valueOf(constant(text.apply("warehouse.partition"))),
        dimensionsIn(text.apply(ORDER_DIMENSIONS), Input.ORDERS),
        dimensionsIn(text.apply(PAYMENT_DIMENSIONS), Input.PAYMENTS));
  }

  private static List<String> dimensionsIn(String json, Input input) {
    return Stream.of(JsonUtil.<String[]>parse(json, JsonUtil::getStringArray))
        .map(name -> DisplacedDimensions.currentName(input, name))
        .toList();
  }

  public static Settings fromJson(JsonNode json) {
    Map<String, String> properties = new HashMap<>();
    json.properties().forEach(entry -> properties.put(entry.getKey(), entry.getValue().asText()));
    return fromProperties(properties);
  }

  public JsonNode toJson() {
    return JsonUtil.mapper().valueToTree(toProperties());
  }

  public List<String> dimensions(Input input) {
    return switch (input) {
      case ORDERS -> orderDimensions;
      case PAYMENTS -> paymentDimensions;
    };
  }

  Map<String, String> toProperties() {
    Map<String, String> properties = new LinkedHashMap<>();
    byKey().forEach((key, value) -> properties.put(PREFIX + key, value));
    return properties;
  }

  /** Describes each way in which these would change the meaning of data stored under others. */
  public List<String> conflictsWith(Settings stored) {
    Map<String, String> before = stored.byKey();
    Map<String, String> now = byKey();
    if (startsWith(orderDimensions, stored.orderDimensions)) {
      now.remove(ORDER_DIMENSIONS);
    }
    if (startsWith(paymentDimensions, stored.paymentDimensions)) {
      now.remove(PAYMENT_DIMENSIONS);
    }
    List<String> conflicts = new ArrayList<>();
    now.forEach(
        (key, value) -> {
          if (!value.equals(before.get(key))) {
            conflicts.add(
                "%s is %s, but the data was stored with %s".formatted(key, value, before.get(key)));
          }
        });
    return conflicts;
  }

  private Map<String, String> byKey() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("window", Durations.format(rules.windowMillis()));
    values.put("clock-skew", Durations.format(rules.skewMillis()));
    values.put("allowed-lateness", Durations.format(rules.latenessMillis()));
    values.put("dedupe-horizon", Durations.format(rules.horizonMillis()));
    values.put("paid-when", Config.spelling(rules.paidWhen()));
    values.put("time-zone", timeZone.getId());
    values.put("warehouse.partition", Config.spelling(partition));
    values.put(ORDER_DIMENSIONS, JsonUtil.mapper().valueToTree(orderDimensions).toString());
    values.put(PAYMENT_DIMENSIONS, JsonUtil.mapper().valueToTree(paymentDimensions).toString());
    return values;
  }

  private static boolean startsWith(List<String> names, List<String> start) {
    return names.size() >= start.size() && names.subList(0, start.size()).equals(start);
  }

  private static String constant(String spelling) {
    return spelling.toUpperCase(Locale.ROOT).replace('-', '_');
  }
}
