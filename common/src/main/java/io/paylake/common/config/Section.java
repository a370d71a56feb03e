package io.paylake.common.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One mapping of the configuration, with typed getters whose errors name the file and the key. */
final class Section {
  private final Path file;
  private final String prefix;
  private final Map<String, Object> values;

  Section(Path file, String prefix, Map<String, Object> values) {
    this.file = file;
    this.prefix = prefix;
    this.values = values;
  }

  /** Refuses any key but these. Called first, so that a misspelt key is not reported as missing. */
  Section allowOnly(List<String> known) {
    for (String key : keys()) {
      if (!known.contains(key)) {
        String hint = Suggestions.didYouMean(key, known);
        String keys = " The keys here are: " + String.join(", ", known) + ".";
        throw error(key, "is not a setting." + (hint.isEmpty() ? keys : hint));
      }
    }
    return this;
  }

  Set<String> keys() {
    return values.keySet();
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  boolean isList(String key) {
    return values.get(key) instanceof List;
  }

  /** Returns this section's own key, with those above it. */
  String name() {
    return prefix.substring(0, prefix.length() - 1);
  }

  /** Returns a list's items as the values of a mapping, under keys such as {@code id[1]}. */
  Section items(String key) {
    Map<String, Object> items = new LinkedHashMap<>();
    for (Object item : (List<?>) requireNonNull(values.get(key))) {
      items.put(key + "[" + (items.size() + 1) + "]", item);
    }
    return new Section(file, prefix, items);
  }

  /** Returns a list of mappings, counted from 1 in messages. A single mapping is a list of one. */
  List<Section> sections(String key) {
    List<?> items =
        values.get(key) instanceof List<?> list ? list : List.of(values.getOrDefault(key, ""));
    List<Section> sections = new ArrayList<>();
    for (Object item : items) {
      String name = items.size() == 1 ? key : key + "[" + (sections.size() + 1) + "]";
      sections.add(new Section(file, prefix, Map.of(name, item)).section(name));
    }
    return sections;
  }

  boolean isSection(String key) {
    return values.get(key) instanceof Map;
  }

  /** Returns a nested mapping, which is empty when the key is absent or has no value. */
  @SuppressWarnings("unchecked")
  Section section(String key) {
    Object value = values.getOrDefault(key, "");
    if (!(value instanceof Map) && !value.equals("")) {
      throw error(key, "must be a mapping, as in " + key + ": {key: value}.");
    }
    var nested = value instanceof Map ? (Map<String, Object>) value : Map.<String, Object>of();
    return new Section(file, prefix + key + ".", nested);
  }

  @Nullable String optionalText(String key) {
    Object value = values.get(key);
    if (value != null && !(value instanceof String)) {
      throw error(key, "must be a single value, not a list or mapping.");
    }
    return (String) value;
  }

  String text(String key) {
    String text = optionalText(key);
    if (text == null || text.isEmpty()) {
      throw error(key, text == null ? "is required." : "has no value.");
    }
    return text;
  }

  String text(String key, String fallback) {
    return has(key) ? text(key) : fallback;
  }

  /** Returns a list of values; a single value is a list of one, and an absent key an empty list. */
  List<String> texts(String key) {
    Object value = values.getOrDefault(key, List.of());
    List<?> items = value instanceof List<?> list ? list : List.of(value);
    if (!items.stream().allMatch(String.class::isInstance)) {
      throw error(key, "must be a value or a list of values, as in [a, b].");
    }
    return items.stream().map(String.class::cast).toList();
  }

  /** Returns settings for a library; nested keys are joined with dots. */
  Passthrough passthrough(String key) {
    Section section = section(key);
    Map<String, String> flat = new LinkedHashMap<>();
    for (String name : section.keys()) {
      if (section.isSection(name)) {
        section.passthrough(name).values().forEach((k, v) -> flat.put(name + "." + k, v));
      } else {
        flat.put(name, String.join(",", section.texts(name)));
      }
    }
    return new Passthrough(flat);
  }

  long millis(String key, long fallback) {
    if (!has(key)) {
      return fallback;
    }
    return Durations.parseMillis(text(key)).orElseThrow(() -> mustBe(key, Durations.HINT));
  }

  long positiveMillis(String key, long fallback) {
    long millis = millis(key, fallback);
    if (millis == 0) {
      throw mustBe(key, "more than zero");
    }
    return millis;
  }

  long number(String key, long fallback, long least, long most) {
    String text = text(key, Long.toString(fallback));
    if (!text.matches("-?\\d{1,18}")
        || Long.parseLong(text) < least
        || Long.parseLong(text) > most) {
      throw mustBe(key, "a whole number from " + least + " to " + most);
    }
    return Long.parseLong(text);
  }

  boolean flag(String key, boolean fallback) {
    return switch (text(key, Boolean.toString(fallback)).toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw mustBe(key, "true or false");
    };
  }

  /** Returns the constant that is spelt like the value: {@code FULLY_PAID} for "fully-paid". */
  <E extends Enum<E>> E choice(String key, E fallback) {
    E[] constants = fallback.getDeclaringClass().getEnumConstants();
    List<String> names = Arrays.stream(constants).map(Config::spelling).toList();
    int index = names.indexOf(text(key, Config.spelling(fallback)).toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw mustBe(key, "one of: " + String.join(", ", names));
    }
    return constants[index];
  }

  ZoneId zone(String key, ZoneId fallback) {
    try {
      return ZoneId.of(text(key, fallback.getId()));
    } catch (DateTimeException e) {
      throw mustBe(key, "a time zone such as UTC, Asia/Shanghai or +08:00");
    }
  }

  /** Resolves a path against the configuration's folder. A URI is left as it is. */
  String resolve(String path) {
    return path.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*")
        ? path
        : file.toAbsolutePath().resolveSibling(path).normalize().toString();
  }

  ConfigException mustBe(String key, String expected) {
    return error(key, "is \"" + values.get(key) + "\", but must be " + expected + ".");
  }

  ConfigException error(String key, String problem) {
    return new ConfigException(file + ": " + prefix + key + " " + problem);
  }
}
