package io.paylake.diagnostics.setup;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the user told {@code init}, as lines of the configuration.
 *
 * @param file where the configuration will stand, which its paths are relative to
 * @param kafka the brokers, or null when the sources are files
 * @param schemaFiles for Avro or Protobuf messages: one for all topics, or one for each in their
 *     order
 * @param tables the tables or sheets that the user named, for a source that holds several
 */
public record InitOptions(
    Path file,
    @Nullable String kafka,
    Map<String, String> kafkaProperties,
    @Nullable String registry,
    List<Path> schemaFiles,
    @Nullable String encoding,
    @Nullable String timeZone,
    Map<Input, String> tables) {

  /** Returns the lines of an input that say where it is. */
  List<String> sourceLines(String source) {
    List<String> lines = new ArrayList<>();
    if (kafka == null) {
      lines.add("files: " + (source.contains("://") ? quote(source) : spell(Path.of(source))));
    } else {
      lines.addAll(
          List.of("kafka:", "  bootstrap-servers: " + quote(kafka), "  topic: " + quote(source)));
      if (!kafkaProperties.isEmpty()) {
        lines.add("  properties:");
      }
      kafkaProperties.forEach(
          (key, value) ->
              lines.add(
                  "    "
                      + quote(key)
                      + ": "
                      + (isSecret(key) ? "${" + variable(key) + "}" : quote(value))));
    }
    return lines;
  }

  /** Returns a path as the configuration gives it: relative, if it lies below that. */
  String spell(Path given) {
    Path path = given.toAbsolutePath().normalize();
    Path folder = file.toAbsolutePath().normalize().resolveSibling("");
    return quote(
        (path.startsWith(folder) && !path.equals(folder) ? folder.relativize(path) : path)
            .toString());
  }

  /** Returns the environment variables that the configuration needs, with their values. */
  Map<String, String> secrets() {
    Map<String, String> secrets = new HashMap<>();
    kafkaProperties.forEach(
        (key, value) -> {
          if (isSecret(key)) {
            secrets.put(variable(key), value);
          }
        });
    return secrets;
  }

  private static boolean isSecret(String key) {
    return key.matches("(?i).*(password|jaas|secret|token|credential|user\\.info|key$).*");
  }

  private static String variable(String key) {
    return "KAFKA_" + key.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
  }

  /** Returns a configuration that reads one source, with these lines, as both inputs. */
  Config trial(String source, List<String> formatLines) {
    List<String> lines = sourceLines(source);
    lines.addAll(formatLines);
    return parse(document(lines, lines));
  }

  Config parse(String yaml) {
    return Config.parse(yaml, file, secrets());
  }

  String document(List<String> orders, List<String> payments) {
    return """
        # Every setting is described in docs/configuration.md. Paths are relative to this file.
        orders:
        %s
        payments:
        %s
        # An order is paid in time when a payment follows it within this long.
        window: 10m

        # For days, and for times that name no zone.
        time-zone: %s

        warehouse:
          path: ./warehouse
        """
        .formatted(
            indented(orders), indented(payments), quote(timeZone == null ? "UTC" : timeZone));
  }

  private static String indented(List<String> lines) {
    return lines.stream().map(line -> "  " + line + "\n").collect(Collectors.joining());
  }

  /** Returns YAML that means exactly this text. */
  public static String quote(String text) {
    return text.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_./-]*")
        ? text
        : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** Returns YAML for a field's name, or for an expression. */
  static String field(String name) {
    return FieldNames.isExpression(name)
        ? FieldNames.ofExpression(quote(FieldNames.sourceOf(name)))
        : quote(name);
  }

  /** Returns the items of a YAML list, without its brackets. */
  public static String list(List<String> values) {
    return SampleReport.printable(
        values.stream().map(InitOptions::quote).collect(Collectors.joining(", ")));
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
