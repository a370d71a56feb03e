package io.paylake.common.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the tables of docs/configuration.md against every {@code KEYS} list in this package. */
class ConfigurationPageTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([^`]+)` \\|");

  @Test
  void everyKeyHasARow() throws Exception {
    Map<String, Set<String>> documented = documentedSections();
    acceptedKeys()
        .forEach(
            (owner, keys) ->
                assertThat(documented.values())
                    .as(
                        "a section of docs/configuration.md with all the keys of %s: %s",
                        owner, keys)
                    .anyMatch(section -> section.containsAll(keys)));
  }

  @Test
  void everyRowIsAKey() throws Exception {
    Map<String, List<?>> accepted = acceptedKeys();
    documentedSections()
        .forEach(
            (section, keys) ->
                assertThat(accepted.values())
                    .as("a KEYS list with all that the page gives for \"%s\": %s", section, keys)
                    .anyMatch(list -> list.containsAll(keys)));
  }

  private static Map<String, Set<String>> documentedSections() throws IOException {
    Map<String, Set<String>> sections = new HashMap<>();
    ROW.matcher(Files.readString(Path.of("../docs/configuration.md")))
        .results()
        .flatMap(
            row ->
                Stream.of(Input.values())
                    .map(input -> row.group(1).replace("<input>", input.label())))
        .forEach(
            path -> {
              String section = "";
              for (String key : path.split("\\.", -1)) {
                sections.computeIfAbsent(section, unused -> new HashSet<>()).add(key);
                section += key + ".";
              }
            });
    return sections;
  }

  private static Map<String, List<?>> acceptedKeys() throws Exception {
    Map<String, List<?>> keys = new HashMap<>();
    for (Input input : Input.values()) {
      keys.put(input.label() + ".fields", FieldsConfig.keys(input));
      keys.put(input.label(), BlockConfig.keys(input));
    }
    try (Stream<Path> sources = Files.list(Path.of("src/main/java/io/paylake/common/config"))) {
      for (String name :
          sources.map(file -> file.getFileName().toString().replace(".java", "")).toList()) {
        if (!name.equals("package-info")) {
          addKeys(Class.forName(Config.class.getPackageName() + "." + name), keys);
        }
      }
    }
    return keys;
  }

  private static void addKeys(Class<?> type, Map<String, List<?>> keys)
      throws IllegalAccessException {
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals("KEYS")) {
        keys.put(type.getName(), (List<?>) field.get(null));
      }
    }
    for (Class<?> nested : type.getDeclaredClasses()) {
      addKeys(nested, keys);
    }
  }
}
