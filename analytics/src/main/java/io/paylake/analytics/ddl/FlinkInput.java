package io.paylake.analytics.ddl;

import static io.paylake.warehouse.views.Dialect.FLINK;
import static java.util.stream.Collectors.joining;

import io.paylake.common.Input;
import io.paylake.common.config.AmountConfig;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.InputConfig;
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
 * Declares an input to Flink SQL: a table of the source's fields as text, with the watermark, and a
 * view of it that has the warehouse's column names and types.
 */
final class FlinkInput {
  private static final String EVENT_TIME = "paylake_time";

  private final InputConfig config;
  private final MappingConfig mapping;
  private final Input input;
  private final Script script;
  private @Nullable List<String> csvColumns;

  FlinkInput(InputConfig config, Script script) {
    this.config = config;
    this.mapping = config.mapping();
    this.input = config.input();
    this.script = script;
  }

  void declare() {
    FlinkSource source = FlinkSource.of(config, fields(), script).orElse(null);
    if (source == null
        || !FlinkTime.canRead(mapping.time())
        || mapping.amount().minorUnits() == AmountConfig.BY_CURRENCY) {
      script.warn(
          ("There is no %s_input: Flink SQL is given only UTF-8 JSON or CSV, from Kafka or from one"
                  + " file or folder,\nand without date-order, epoch-is-local, spreadsheet days or"
                  + " minor units by currency.")
              .formatted(input.label()));
      return;
    }
    csvColumns = source.columns();
    WatermarkConfig watermark = config.watermark();
    if (watermark.strategy() != Strategy.BOUNDED && watermark.strategy() != Strategy.MONOTONOUS) {
      script.warn(
          "SQL cannot state the watermark of %s, so it follows the newest record here."
              .formatted(input.label()));
    }
    Map<String, String> options = new LinkedHashMap<>(source.options());
    options.put("scan.watermark.idle-timeout", watermark.idleAfterMillis() + " ms");
    script.comment("The " + input.label() + " as they arrive. An unreadable time becomes 1970.");
    // Flink's watermark says that its own instant is over, so it stays a millisecond behind.
    script.statement(
        """
        CREATE TEMPORARY TABLE %1$s_source (
          %2$s,
          %3$s AS %4$s,
          WATERMARK FOR %3$s AS %3$s - %5$s
        ) %6$s""",
        input.label(),
        String.join(",\n  ", csvColumns == null ? nested(fields()) : flat(csvColumns)),
        EVENT_TIME,
        FlinkTime.of(read(Role.TIME), mapping.time()),
        Dialect.interval(watermark.maxDelayMillis() + 1),
        script.with(options));
    script.statement(
        "CREATE TEMPORARY VIEW %1$s_input AS\nSELECT %2$s\nFROM %1$s_source\nWHERE %3$s",
        input.label(), String.join(",\n  ", columns()), String.join("\n  AND ", conditions()));
  }

  private List<String> fields() {
    return Stream.of(
            Role.of(input).stream().map(mapping.fields()::field).filter(Objects::nonNull),
            mapping.dimensions().stream().map(MappingConfig.Dimension::field),
            mapping.where().keySet().stream())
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
    for (Role role : Role.of(input)) {
      String value =
          switch (role) {
            case TIME -> EVENT_TIME;
            case AMOUNT -> amount();
            case CURRENCY -> currency();
            default -> read(role);
          };
      columns.add(value + " AS " + role.defaultField(input));
    }
    mapping
        .dimensions()
        .forEach(d -> columns.add(read(d.field()) + " AS " + FLINK.name(d.column())));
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
    mapping
        .where()
        .forEach(
            (field, values) ->
                conditions.add("COALESCE(%s, '') IN %s".formatted(read(field), list(values))));
    return conditions;
  }

  private String read(Role role) {
    return read(mapping.fields().field(role));
  }

  private String read(@Nullable String field) {
    if (field == null || (csvColumns != null && !csvColumns.contains(field))) {
      return "CAST(NULL AS STRING)";
    }
    String name =
        csvColumns == null
            ? Arrays.stream(field.split("\\.")).map(FLINK::name).collect(joining("."))
            : FLINK.name(field);
    String value = "NULLIF(%s, '')".formatted(name);
    return mapping.nullValues().isEmpty()
        ? value
        : "CASE WHEN %s NOT IN %s THEN %s END".formatted(name, list(mapping.nullValues()), value);
  }

  private static String list(List<String> values) {
    return values.stream().map(FLINK::text).collect(joining(", ", "(", ")"));
  }
}
