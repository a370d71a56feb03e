package io.paylake.common.config;

import static java.util.Objects.requireNonNull;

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
 * @param nullValues texts that stand for no value, in any field
 * @param avro set exactly when Avro is read from Kafka
 */
public record MappingConfig(
    @Nullable Format format,
    boolean formatIsOfMessages,
    FieldsConfig fields,
    Map<String, List<String>> where,
    List<Dimension> dimensions,
    int maxDimensionValues,
    List<String> nullValues,
    TextConfig text,
    TimeConfig time,
    AmountConfig amount,
    @Nullable AvroConfig avro)
    implements Serializable {

  static final List<String> KEYS =
      Stream.of(
              List.of("format", "fields", "where", "dimensions", "max-dimension-values"),
              List.of("null-values", "schema-file", "schema-registry"),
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
        readWhere(section.section("where")),
        readDimensions(section),
        (int) section.number("max-dimension-values", 100_000, 1, 10_000_000),
        section.texts("null-values"),
        TextConfig.read(section),
        TimeConfig.read(section, defaultZone),
        AmountConfig.read(section),
        readAvro(section, format));
  }

  private static @Nullable Format readFormat(Section section) {
    boolean kafka = section.has("kafka");
    Format format = kafka || section.has("format") ? section.choice("format", Format.JSON) : null;
    if (format == (kafka ? Format.PARQUET : Format.DEBEZIUM_AVRO)) {
      throw section.mustBe("format", "a format of " + (kafka ? "messages" : "files"));
    }
    if (kafka && format == Format.CSV && section.texts("columns").isEmpty()) {
      throw section.error("columns", "is required for CSV messages, which have no header.");
    }
    boolean csv = format == null || format == Format.CSV;
    refuseUnless(csv, section, "needs format: csv.", "columns", "separator");
    refuseUnless(format == null || format.isText(), section, "needs a text format.", "encoding");
    refuseUnless(
        format == Format.DEBEZIUM_JSON,
        section,
        "needs format: debezium-json. For amounts in cents, use minor-units.",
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

  private static @Nullable AvroConfig readAvro(Section section, @Nullable Format format) {
    if (format == null || !format.isAvro() || !section.has("kafka")) {
      String why = "is only for Avro messages: it needs kafka and format: avro.";
      refuseUnless(false, section, why, "schema-file", "schema-registry");
      return null;
    }
    if (section.has("schema-file") == section.has("schema-registry")) {
      throw section.error("schema-registry", "or schema-file is required, and only one of them.");
    }
    return section.has("schema-file")
        ? AvroConfig.SchemaFile.read(section)
        : AvroConfig.Registry.read(section);
  }

  private static Map<String, List<String>> readWhere(Section section) {
    Map<String, List<String>> where = new LinkedHashMap<>();
    for (String field : section.keys()) {
      if (section.texts(field).isEmpty()) {
        throw section.error(field, "lists no values, so it would leave out every record.");
      }
      where.put(field, section.texts(field));
    }
    return where;
  }

  private static List<Dimension> readDimensions(Section section) {
    List<Dimension> dimensions;
    if (section.isSection("dimensions")) {
      Section named = section.section("dimensions");
      dimensions =
          named.keys().stream()
              .map(key -> new Dimension(key, requireNonNull(named.optionalText(key))))
              .toList();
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
    where.forEach(
        (field, values) ->
            meaning.put("where." + field, quoted(values.stream().distinct().sorted())));
    if (!nullValues.isEmpty()) {
      meaning.put("null-values", quoted(nullValues.stream().distinct().sorted()));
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
