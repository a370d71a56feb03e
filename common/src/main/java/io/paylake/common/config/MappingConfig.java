package io.paylake.common.config;

import io.paylake.common.Input;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an input's bytes become orders or payments.
 *
 * @param format null for files whose extension tells it
 * @param formatIsOfMessages whether it was chosen for Kafka, so that a file of history may differ
 * @param where for each source field, the values that keep a record; all fields must match
 * @param setback the condition of {@code cancelled-when} for orders, and of {@code failed-when} for
 *     payments. If it is empty, no row matches.
 * @param nullValues texts that stand for no value, in any field
 * @param records the field of a JSON message that lists its records, or null if it is one itself
 * @param sheets the sheets of a workbook to read; none to take the one that has the fields
 * @param schema set exactly when Avro or Protobuf is read from Kafka
 */
public record MappingConfig(
    @Nullable Format format,
    boolean formatIsOfMessages,
    FieldsConfig fields,
    Map<String, List<String>> where,
    Map<String, List<String>> setback,
    List<Dimension> dimensions,
    List<String> nullValues,
    TextConfig text,
    TimeConfig time,
    AmountConfig amount,
    @Nullable String records,
    List<String> sheets,
    @Nullable SchemaSource schema)
    implements Serializable {

  static final List<String> KEYS =
      Stream.of(
              List.of("format", "fields", "where", "dimensions"),
              // Has no effect, and is accepted so that a configuration which sets it still loads.
              List.of("max-dimension-values"),
              List.of(
                  "null-values",
                  "records",
                  "sheet",
                  "schema-file",
                  "message-type",
                  "schema-registry"),
              TextConfig.KEYS,
              TimeConfig.KEYS,
              AmountConfig.KEYS)
          .flatMap(List::stream)
          .toList();

  /** The columns that stand beside the dimensions in some table or view. */
  public static final Set<String> RESERVED_COLUMNS =
      Set.of(
          """
          order_id user_id amount currency order_time order_date paid_in_time payment_id pay_time
          paid_amount corrected_by restated minute hour orders paid_orders unpaid_orders
          paying_users time_to_pay_histogram payments pay_rate"""
              .split("\\s+"));

  /** A column of the tables, and the source field that fills it, which is empty if none does. */
  public record Dimension(String column, String field) implements Serializable {}

  static MappingConfig read(Section section, Input input, ZoneId defaultZone) {
    Format format = readFormat(section);
    return new MappingConfig(
        format,
        section.has("kafka"),
        FieldsConfig.read(section, input),
        FieldNames.readCondition(section.section("where")),
        FieldNames.readCondition(section.section(setbackKey(input))),
        readDimensions(section),
        section.texts("null-values"),
        TextConfig.read(section),
        TimeConfig.read(section, defaultZone),
        AmountConfig.read(section),
        section.has("records") ? section.text("records") : null,
        section.texts("sheet"),
        readSchema(section, format));
  }

  /** Returns the key of an input's {@link #setback}. */
  public static String setbackKey(Input input) {
    return switch (input) {
      case ORDERS -> "cancelled-when";
      case PAYMENTS -> "failed-when";
    };
  }

  private static @Nullable Format readFormat(Section section) {
    boolean kafka = section.has("kafka");
    Format format = kafka || section.has("format") ? section.choice("format", Format.JSON) : null;
    if (format != null && (kafka ? format.isOnlyOfFiles() : format.isOnlyOfMessages())) {
      throw section.mustBe("format", "a format of " + (kafka ? "messages" : "files"));
    }
    if (kafka && format == Format.CSV && section.texts("columns").isEmpty()) {
      throw section.error("columns", "is required for CSV messages, which have no header.");
    }
    boolean csv = format == null || format == Format.CSV;
    refuseUnless(csv, section, "needs format: csv.", "separator");
    refuseUnless(csv || format == Format.WORKBOOK, section, "needs format: csv.", "columns");
    refuseUnless(
        format == null || format == Format.WORKBOOK, section, "needs format: workbook.", "sheet");
    boolean json = format == null || format == Format.JSON;
    refuseUnless(json, section, "needs format: json.", "records");
    refuseUnless(
        format == Format.PROTOBUF && section.has("schema-file"),
        section,
        "needs format: protobuf and a schema-file.",
        "message-type");
    refuseUnless(format == null || format.isText(), section, "needs a text format.", "encoding");
    refuseUnless(
        format == Format.JSON || format == Format.DEBEZIUM_JSON,
        section,
        "needs format: json or debezium-json. For amounts in cents, use minor-units.",
        "decimal-scale");
    return format;
  }

  private static void refuseUnless(boolean allowed, Section section, String why, String... keys) {
    for (String key : keys) {
      if (!allowed && section.has(key)) {
        throw section.error(key, why);
      }
    }
  }

  private static @Nullable SchemaSource readSchema(Section section, @Nullable Format format) {
    if (format == null || !format.needsSchema() || !section.has("kafka")) {
      String why = "is only for messages: it needs kafka, and format: avro or protobuf.";
      refuseUnless(false, section, why, "schema-file", "schema-registry");
      return null;
    }
    if (section.has("schema-file") == section.has("schema-registry")) {
      throw section.error("schema-registry", "or schema-file is required, and only one of them.");
    }
    return section.has("schema-file")
        ? SchemaSource.SchemaFile.read(section)
        : SchemaSource.Registry.read(section);
  }

  private static List<Dimension> readDimensions(Section section) {
    List<Dimension> dimensions;
    if (section.isSection("dimensions")) {
      Section named = section.section("dimensions");
      dimensions =
          named.keys().stream()
              .map(key -> new Dimension(key, FieldNames.read(named, key)))
              .toList();
    } else if (section.isList("dimensions")
        && section.items("dimensions").keys().stream()
            .anyMatch(section.items("dimensions")::isSection)) {
      throw section.error(
          "dimensions",
          "must name the column of an expression, as in dimensions: {my_column: {expression: \"...\"}}.");
    } else {
      dimensions =
          section.texts("dimensions").stream().map(name -> new Dimension(name, name)).toList();
    }
    Set<String> taken = new HashSet<>();
    for (Dimension dimension : dimensions) {
      String problem = columnProblem(dimension.column(), taken);
      if (problem != null) {
        throw section.error(
            "dimensions",
            "has \"%s\", which %s. Name the column, as in dimensions: {my_column: \"%s\"}."
                .formatted(dimension.column(), problem, dimension.field()));
      }
    }
    return dimensions;
  }

  /** Names are compared without case, as SQL engines do. */
  private static @Nullable String columnProblem(String column, Set<String> taken) {
    String folded = column.toLowerCase(Locale.ROOT);
    if (!column.matches("\\p{L}[\\p{L}\\p{M}\\p{N}_]{0,63}")) {
      return "is not a column name: a letter, then up to 63 letters, digits and underscores";
    }
    if (RESERVED_COLUMNS.contains(folded)) {
      return "is one of the tables' own columns";
    }
    return taken.add(folded) ? null : "is there twice";
  }

  public ZoneId timeZone() {
    return time.zone();
  }

  public boolean isChangeLog() {
    return format != null && format.isChangeLog();
  }

  /** Returns the source field of a dimension's column, or null if this block does not fill it. */
  public @Nullable String dimensionField(String column) {
    return dimensions.stream()
        .filter(each -> each.column().equals(column) && !each.field().isEmpty())
        .map(Dimension::field)
        .findAny()
        .orElse(null);
  }

  /**
   * Returns the names in {@code fields}, the conditions and {@code dimensions}. Some may be
   * expressions.
   */
  public Stream<String> names() {
    return Stream.of(
            FieldsConfig.Role.of(fields.input()).stream()
                .flatMap(role -> fields.fields(role).stream()),
            where.keySet().stream(),
            setback.keySet().stream(),
            dimensions.stream().map(Dimension::field))
        .flatMap(names -> names);
  }

  /** Returns the source fields that those names stand for. */
  public List<String> sourceFields() {
    return names()
        .filter(name -> !name.isEmpty())
        .flatMap(name -> FieldNames.fieldsOf(name).stream())
        .distinct()
        .toList();
  }

  /** Returns this mapping without one of the conditions of its {@code where}. */
  public MappingConfig withoutCondition(String field) {
    Map<String, List<String>> others = new LinkedHashMap<>(where);
    others.remove(field);
    return new MappingConfig(
        format,
        formatIsOfMessages,
        fields,
        others,
        setback,
        dimensions,
        nullValues,
        text,
        time,
        amount,
        records,
        sheets,
        schema);
  }

  /** Returns whether records are versions of rows, and not events that stand alone. */
  public boolean hasVersions() {
    FieldsConfig.Role changed = FieldsConfig.Role.CHANGED;
    return isChangeLog() || fields.field(changed) != null || fields.timeIsLastModified();
  }

  /**
   * Returns the settings that decide what a decoded record holds, by key, so that a warehouse can
   * tell when they change. Apart from the time zone, a setting at its default is left out, so that
   * neither spelling it out nor a new setting changes the result. Dimensions are compared apart,
   * since one may be added. Formats of events all give the same record, so only a change log's
   * format is listed.
   */
  public Map<String, String> meaning() {
    Map<String, String> meaning = new TreeMap<>();
    if (format != null && format.isChangeLog()) {
      meaning.put("format", Config.spelling(format));
    }
    Map.of("where", where, setbackKey(fields.input()), setback)
        .forEach(
            (key, condition) ->
                condition.forEach(
                    (field, values) ->
                        meaning.put(
                            key + "." + field, quoted(values.stream().distinct().sorted()))));
    if (!nullValues.isEmpty()) {
      meaning.put("null-values", quoted(nullValues.stream().distinct().sorted()));
    }
    if (records != null) {
      meaning.put("records", records);
    }
    if (!sheets.isEmpty()) {
      meaning.put("sheet", quoted(sheets.stream()));
    }
    fields.addMeaning(meaning);
    text.addMeaning(meaning);
    time.addMeaning(meaning);
    amount.addMeaning(meaning);
    return meaning;
  }

  static String quoted(Stream<String> values) {
    return values
        .map(value -> "'" + value.replace("'", "''") + "'")
        .collect(Collectors.joining(", ", "[", "]"));
  }
}
