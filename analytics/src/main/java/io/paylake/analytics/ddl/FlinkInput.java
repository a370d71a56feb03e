package io.paylake.analytics.ddl;

import static io.paylake.warehouse.views.Dialect.FLINK;
import static java.util.stream.Collectors.joining;

import io.paylake.common.Input;
import io.paylake.common.config.AmountConfig;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.common.config.WatermarkConfig.Strategy;
import io.paylake.warehouse.views.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares a block to Flink SQL: a table of the source's fields as text, with the watermark, and a
 * view of it that has the warehouse's column names and types.
 */
final class FlinkInput {
  private static final String EVENT_TIME = "paylake_time";

  private final BlockConfig config;
  private final MappingConfig mapping;
  private final Input input;
  private final String name;
  private final List<String> dimensions;
  private final Script script;
  private @Nullable List<String> csvColumns;

  /** Declares an input's blocks, and if there are several, a view of them all. */
  static void declare(Config config, Input input, Script script) {
    List<BlockConfig> blocks = config.blocks(input);
    List<String> views = new ArrayList<>();
    for (BlockConfig block : blocks) {
      String name = input.label() + (blocks.size() == 1 ? "" : "_" + (block.index() + 1));
      if (new FlinkInput(block, name, config.dimensionColumns(input), script).declare()) {
        views.add("SELECT * FROM " + name + "_input");
      }
    }
    if (blocks.size() > 1 && views.size() == blocks.size()) {
      script.statement(
          "CREATE TEMPORARY VIEW %s_input AS\n%s",
          input.label(), String.join("\nUNION ALL ", views));
    } else if (blocks.size() > 1) {
      script.warn("There is no %s_input, since it would lack a block.".formatted(input.label()));
    }
  }

  private FlinkInput(BlockConfig config, String name, List<String> dimensions, Script script) {
    this.name = name;
    this.dimensions = dimensions;
    this.config = config;
    this.mapping = config.mapping();
    this.input = config.input();
    this.script = script;
  }

  private boolean declare() {
    FlinkSource source = FlinkSource.of(config, fields(), script).orElse(null);
    if (source == null
        || mapping.records() != null
        || mapping.names().anyMatch(FieldNames::isExpression)
        || !FlinkTime.canRead(mapping.time())
        || mapping.amount().minorUnits() == AmountConfig.BY_CURRENCY) {
      script.warn(
          ("There is no %s_input: Flink SQL is given only UTF-8 JSON or CSV, from Kafka or from one"
                  + " file or folder,\nand without expressions, records, date-order, epoch-is-local, spreadsheet days or"
                  + " minor units by currency.")
              .formatted(name));
      return false;
    }
    csvColumns = source.columns();
    WatermarkConfig watermark = config.watermark();
    if (watermark.strategy() != Strategy.BOUNDED && watermark.strategy() != Strategy.MONOTONOUS) {
      script.warn(
          "SQL cannot state the watermark of %s, so it follows the newest record here."
              .formatted(config.label()));
    }
    Map<String, String> options = new LinkedHashMap<>(source.options());
    options.put("scan.watermark.idle-timeout", watermark.idleAfterMillis() + " ms");
    script.comment("The " + config.label() + " as they arrive. An unreadable time becomes 1970.");
    // Flink's watermark says that its own instant is over, so it stays a millisecond behind.
    script.statement(
        """
        CREATE TEMPORARY TABLE %1$s_source (
          %2$s,
          %3$s AS %4$s,
          WATERMARK FOR %3$s AS %3$s - %5$s
        ) %6$s""",
        name,
        String.join(",\n  ", csvColumns == null ? nested(fields()) : flat(csvColumns)),
        EVENT_TIME,
        FlinkTime.of(read(Role.TIME), mapping.time()),
        Dialect.interval(watermark.maxDelayMillis() + 1),
        script.with(options));
    script.statement(
        "CREATE TEMPORARY VIEW %1$s_input AS\nSELECT %2$s\nFROM %1$s_source\nWHERE %3$s",
        name, String.join(",\n  ", columns()), String.join("\n  AND ", conditions()));
    return true;
  }

  private List<String> fields() {
    return Stream.of(
            roles().flatMap(role -> mapping.fields().fields(role).stream()),
            mapping.dimensions().stream()
                .map(MappingConfig.Dimension::field)
                .filter(field -> !field.isEmpty()),
            mapping.where().keySet().stream(),
            failedWhen().keySet().stream())
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private static List<String> flat(List<String> names) {
    return names.stream().map(name -> FLINK.name(name) + " STRING").toList();
  }

  /** Declares {@code a.b} as the field {@code b} of a row {@code a}. */
  private static List<String> nested(List<String> paths) {
    Map<String, List<String>> below = new LinkedHashMap<>();
    for (String path : paths) {
      String[] parts = path.split("\\.", 2);
      below
          .computeIfAbsent(parts[0], head -> new ArrayList<>())
          .addAll(Arrays.asList(parts).subList(1, parts.length));
    }
    List<String> declared = new ArrayList<>();
    below.forEach(
        (head, rest) ->
            declared.add(
                FLINK.name(head)
                    + (rest.isEmpty()
                        ? " STRING"
                        : " ROW<" + String.join(", ", nested(rest)) + ">")));
    return declared;
  }

  private List<String> columns() {
    List<String> columns = new ArrayList<>();
    for (Role role : roles().toList()) {
      String value =
          switch (role) {
            case TIME -> EVENT_TIME;
            case AMOUNT -> amount();
            case CURRENCY -> currency();
            default -> read(role);
          };
      columns.add(value + " AS " + role.defaultField(input));
    }
    dimensions.forEach(
        column -> columns.add(read(mapping.dimensionField(column)) + " AS " + FLINK.name(column)));
    return columns;
  }

  private String amount() {
    String text = read(Role.AMOUNT);
    if (Objects.equals(mapping.amount().decimalMark(), ',')) {
      text = "REPLACE(REPLACE(%s, '.', ''), ',', '.')".formatted(text);
    }
    int decimals = mapping.amount().minorUnits();
    return decimals == 0
        ? "TRY_CAST(%s AS DECIMAL(18, 4))".formatted(text)
        : "CAST(TRY_CAST(%s AS DECIMAL(24, 0)) / 1%s AS DECIMAL(18, 4))"
            .formatted(text, "0".repeat(decimals));
  }

  private String currency() {
    String code = "UPPER(TRIM(%s))".formatted(read(Role.CURRENCY));
    String fallback = mapping.amount().currency();
    return fallback == null ? code : "COALESCE(%s, %s)".formatted(code, FLINK.text(fallback));
  }

  private List<String> conditions() {
    List<String> conditions = new ArrayList<>();
    conditions.add(read(Role.ORDER_ID) + " IS NOT NULL");
    conditions.add(EVENT_TIME + " > " + FlinkTime.UNREADABLE);
    conditions.addAll(tests(mapping.where()));
    if (!failedWhen().isEmpty()) {
      conditions.add("NOT (" + String.join(" AND ", tests(failedWhen())) + ")");
    }
    return conditions;
  }

  private Map<String, List<String>> failedWhen() {
    return input == Input.PAYMENTS ? mapping.setback() : Map.of();
  }

  private List<String> tests(Map<String, List<String>> condition) {
    return condition.entrySet().stream()
        .map(test -> "COALESCE(%s, '') IN %s".formatted(read(test.getKey()), list(test.getValue())))
        .toList();
  }

  private Stream<Role> roles() {
    return Role.of(input).stream().filter(Role::hasDefault);
  }

  /** Spells a composite id as {@link io.paylake.common.CompositeId} does. */
  private String read(Role role) {
    List<String> parts = mapping.fields().fields(role);
    return parts.size() <= 1
        ? read(mapping.fields().field(role))
        : parts.stream()
            .map(part -> "REPLACE(REPLACE(%s, '\\', '\\\\'), '|', '\\|')".formatted(read(part)))
            .collect(joining(" || '|' || ", "(", ")"));
  }

  private String read(@Nullable String field) {
    if (field == null || (csvColumns != null && !csvColumns.contains(field))) {
      return "CAST(NULL AS STRING)";
    }
    String column =
        csvColumns == null
            ? Arrays.stream(field.split("\\.")).map(FLINK::name).collect(joining("."))
            : FLINK.name(field);
    String value = "NULLIF(%s, '')".formatted(column);
    return mapping.nullValues().isEmpty()
        ? value
        : "CASE WHEN %s NOT IN %s THEN %s END".formatted(column, list(mapping.nullValues()), value);
  }

  private static String list(List<String> values) {
    return values.stream().map(FLINK::text).collect(joining(", ", "(", ")"));
  }
}
